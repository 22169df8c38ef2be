"""Recording a run in MuJoCo, on the same MJCF that a build writes."""

import time
from collections.abc import Sequence

import mujoco
import numpy as np

from strandbeest.errors import DivergedError
from strandbeest.robot.robot import Robot
from strandbeest.robot.writers import mesh_files, mjcf
from strandbeest.sim.rollout import Samples
from strandbeest.sim.terrain.grid import Terrain
from strandbeest.sim.terrain.standing import start_pose

STEP_S = 0.001
LARGEST_STEP_S = 0.005


def mujoco_model(robot: Robot, terrain: Terrain | None = None) -> mujoco.MjSpec:
    """Without the visuals, which take no part in the physics."""
    bare = robot.without_visuals()
    spec = mujoco.MjSpec.from_string(mjcf(bare), assets=mesh_files(bare))
    if terrain:
        rows, columns = terrain.heights.shape
        size = [terrain.size_x / 2, terrain.size_y / 2, max(terrain.relief, 1e-9), 0.05]
        spec.add_hfield(
            name="terrain", nrow=rows, ncol=columns, size=size, userdata=terrain.heights.ravel()
        )
        ground = spec.geom("ground")
        ground.type, ground.hfieldname = mujoco.mjtGeom.mjGEOM_HFIELD, "terrain"
    base = spec.body(robot.bodies[0].name)
    base.pos, base.quat = start_pose(robot, terrain)
    return spec


class MujocoEngine:
    name = "mujoco"

    def __init__(self, robot: Robot, terrain: Terrain | None, step_s: float) -> None:
        self.robot, self.terrain, self.step_s, self.stepping_cpu_s = robot, terrain, step_s, 0.0
        self.model = mujoco_model(robot, terrain).compile()
        self.model.opt.timestep = step_s
        self.data = mujoco.MjData(self.model)
        mujoco.mj_forward(self.model, self.data)
        self._columns = [self.model.joint(joint.name).qposadr[0] for joint in robot.joints]
        self._warnings: list[str] = []
        self._usual_warning = mujoco.get_mju_user_warning()
        mujoco.set_mju_user_warning(
            self._warnings.append
        )  # or it would print, and leave a log file behind

    def advance(self, speeds: Sequence[float], samples: int, steps_each: int) -> Samples:
        model, data, robot = self.model, self.data, self.robot
        data.ctrl[:] = speeds
        poses, rows = np.empty((samples, model.nq)), 3 * len(robot.closures)
        sensors, closures = np.zeros((samples, model.nsensordata)), np.zeros((samples, rows))
        started = time.process_time()
        for pose, sensed, closing in zip(poses, sensors, closures, strict=True):
            for _ in range(steps_each):
                mujoco.mj_step(model, data)
                sensed += data.sensordata
                closing += data.efc_force[:rows]  # equality constraints come first
            pose[:] = data.qpos
        self.stepping_cpu_s += time.process_time() - started
        if self._warnings:
            raise DivergedError.after(data.time, self.name, self._warnings[0].rstrip("."))
        torques, feet = np.split(sensors / max(1, steps_each), [len(robot.motors)], axis=1)
        joints = poses[:, self._columns]
        return Samples(
            poses[:, :3],
            poses[:, 3:7],
            joints[:, robot.motor_columns],
            torques,
            feet.reshape(samples, -1, 3),
            joints,
            closures.reshape(samples, -1, 3) / max(1, steps_each),
        )

    def close(self) -> None:
        mujoco.set_mju_user_warning(self._usual_warning)
