"""The piece of ground that a picture of a run shows."""

from dataclasses import dataclass

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.robot.robot import Robot
from strandbeest.sim.rollout import Rollout

_MOST_CELLS = 160


@dataclass(frozen=True)
class Ground:
    corners: Floats
    """(row, column, 3), from the south-west."""
    cells_per_tile: int


def span_of(robot: Robot) -> float:
    """About how much room the robot takes up, for framing it."""
    centres = [robot.origins[body.name] + body.inertia.centre for body in robot.bodies]
    return float(1.1 * np.ptp(centres, axis=0).max() + robot.standing_height)


def ground_around(rollout: Rollout, margin: float) -> Ground:
    track, terrain = rollout.base.position[:, :2], rollout.terrain
    low, high = track.min(axis=0) - margin, track.max(axis=0) + margin
    cell, per_tile = np.array(terrain.cell if terrain else (margin / 12, margin / 12)), 1
    if terrain:
        half = np.array([terrain.size_x, terrain.size_y]) / 2
        low, high = np.floor(np.maximum(low + half, 0) / cell) * cell - half, np.minimum(high, half)
        per_tile = max(1, round(margin / 12 / cell.max()))
    cell *= np.ceil((high - low) / cell / _MOST_CELLS)
    x, y = np.meshgrid(
        *(
            np.arange(start, end + 1e-9, step)
            for start, end, step in zip(low, high, cell, strict=True)
        )
    )
    return Ground(
        np.stack([x, y, terrain.surface(x, y)[0] if terrain else 0 * x], axis=-1), per_tile
    )
