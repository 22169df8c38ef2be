"""Where a walker starts on the ground, and how far it may go."""

import numpy as np
from scipy.spatial.transform import Rotation

from strandbeest.arrays import Floats
from strandbeest.errors import Argument, InputError
from strandbeest.robot.robot import Robot
from strandbeest.sim.terrain.grid import Terrain
from strandbeest.units import MM_PER_M

_SWING_ALLOWANCE = 1.1  # a foot swings beyond where it starts
_SLOPE_SAMPLES = 7  # each way, over the feet's bounding box


def _feet(robot: Robot) -> Floats:
    return np.array([robot.origins[foot.body] + foot.centre for foot in robot.feet])


def room_to_walk(robot: Robot, terrain: Terrain | None) -> Floats:
    """How far the base may go from the middle along x and y before a foot could leave the map."""
    if terrain is None:
        return np.full(2, np.inf)
    feet = _feet(robot)
    farthest_foot = np.hypot(feet[:, 0], feet[:, 1]).max()
    reach = _SWING_ALLOWANCE * farthest_foot + robot.feet[0].radius
    room = np.array([terrain.size_x, terrain.size_y]) / 2 - reach
    if room.min() <= 0:
        raise InputError(
            f"The terrain is {terrain.size_x * MM_PER_M:.0f} × {terrain.size_y * MM_PER_M:.0f} mm, "
            f"and the walker needs more than {2 * MM_PER_M * reach:.0f} each way to stand on. "
            "Raise ",
            Argument("size_mm"),
            ".",
        )
    return room


def start_pose(robot: Robot, terrain: Terrain | None) -> tuple[Floats, Floats]:
    """In the middle, facing +x, tilted to the ground and just clear of it.

    Returns:
        The base's position in metres, and its quaternion as w, x, y, z.
    """
    if terrain is None:
        return np.array([0, 0, robot.standing_height]), np.array([1.0, 0, 0, 0])
    feet = _feet(robot)
    tilt = _tilt_of_ground(terrain, feet)
    centres = tilt.apply([*feet, *robot.origins.values()])
    ground, normal = terrain.surface(centres[:, 0], centres[:, 1])
    resting_heights = ground + robot.feet[0].radius / normal[:, 2]
    height = (resting_heights - centres[:, 2]).max()
    return np.array([0, 0, height]), tilt.as_quat(scalar_first=True)


def _tilt_of_ground(terrain: Terrain, feet: Floats) -> Rotation:
    """That of the plane which best fits the ground under the walker."""
    xs = np.linspace(feet[:, 0].min(), feet[:, 0].max(), _SLOPE_SAMPLES)
    ys = np.linspace(feet[:, 1].min(), feet[:, 1].max(), _SLOPE_SAMPLES)
    x, y = (each.ravel() for each in np.meshgrid(xs, ys))
    ground, _ = terrain.surface(x, y)
    terms = np.column_stack([x, y, np.ones_like(x)])
    slope_east, slope_north, _ = np.linalg.lstsq(terms, ground)[0]
    pitch = -np.arctan(slope_east)
    roll = np.arctan(slope_north / np.hypot(1, slope_east))
    return Rotation.from_euler("YX", [pitch, roll])
