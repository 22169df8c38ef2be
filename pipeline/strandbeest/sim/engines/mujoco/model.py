"""A robot's MJCF as a model, standing on its ground."""

import mujoco

from strandbeest.robot.formats.writers import mesh_files, mjcf
from strandbeest.robot.robot import Robot
from strandbeest.sim.terrain.grid import Terrain
from strandbeest.sim.terrain.standing import start_pose

_GROUND_DEPTH_M = 0.05
"""Of the solid under a terrain's lowest point."""
_LEAST_RELIEF_M = 1e-9
"""MuJoCo refuses a height field with none."""


def mujoco_model(robot: Robot, terrain: Terrain | None = None) -> mujoco.MjSpec:
    """Without the visuals, which take no part in the physics."""
    bare = robot.without_visuals()
    spec = mujoco.MjSpec.from_string(mjcf(bare), assets=mesh_files(bare))
    if terrain:
        _shape_ground(spec, terrain)
    base = spec.body(robot.bodies[0].name)
    base.pos, base.quat = start_pose(robot, terrain)
    return spec


def _shape_ground(spec: mujoco.MjSpec, terrain: Terrain) -> None:
    """Turn the model's flat floor into a height field."""
    rows, columns = terrain.heights.shape
    relief = max(terrain.relief, _LEAST_RELIEF_M)
    spec.add_hfield(
        name="terrain",
        nrow=rows,
        ncol=columns,
        size=[terrain.size_x / 2, terrain.size_y / 2, relief, _GROUND_DEPTH_M],
        userdata=terrain.heights.ravel(),
    )
    ground = spec.geom("ground")
    ground.type = mujoco.mjtGeom.mjGEOM_HFIELD
    ground.hfieldname = "terrain"
