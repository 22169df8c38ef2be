"""Where a walker starts on the ground, and how far it may go."""

import numpy as np
from scipy.spatial.transform import Rotation

from strandbeest.arrays import Floats
from strandbeest.errors import InputError
from strandbeest.robot.robot import Robot
from strandbeest.sim.terrain.grid import Terrain


def _feet(robot: Robot) -> Floats:
    return np.array([robot.origins[foot.body] + foot.centre for foot in robot.feet])


def room_to_walk(robot: Robot, terrain: Terrain | None) -> Floats:
    """How far the base may go from the middle along x and y before a foot could leave the map."""
    if terrain is None:
        return np.full(2, np.inf)
    reach = 1.1 * np.hypot(*_feet(robot)[:, :2].T).max() + robot.feet[0].radius
    room = np.array([terrain.size_x, terrain.size_y]) / 2 - reach
    if room.min() <= 0:
        raise InputError(
            f"The terrain is {terrain.size_x * 1000:.0f} × {terrain.size_y * 1000:.0f} mm, and the walker needs more "
            f"than {2000 * reach:.0f} each way to stand on. Raise --size."
        )
    return room


def start_pose(robot: Robot, terrain: Terrain | None) -> tuple[Floats, Floats]:
    """In the middle, facing +x, tilted to the ground and just clear of it. The quaternion is w, x, y, z."""
    if terrain is None:
        return np.array([0, 0, robot.standing_height]), np.array([1.0, 0, 0, 0])
    feet, radius = _feet(robot), robot.feet[0].radius
    x, y = (
        each.ravel()
        for each in np.meshgrid(*(np.linspace(min(side), max(side), 7) for side in feet.T[:2]))
    )
    east, north, _ = np.linalg.lstsq(
        np.column_stack([x, y, np.ones_like(x)]), terrain.surface(x, y)[0]
    )[0]
    tilt = Rotation.from_euler("YX", [-np.arctan(east), np.arctan(north / np.hypot(1, east))])
    centres = tilt.apply([*feet, *robot.origins.values()])
    ground, normal = terrain.surface(centres[:, 0], centres[:, 1])
    height = (ground + radius / normal[:, 2] - centres[:, 2]).max()
    return np.array([0, 0, height]), tilt.as_quat(scalar_first=True)
