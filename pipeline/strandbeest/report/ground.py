"""The piece of ground that a picture of a run shows."""

from dataclasses import dataclass

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.robot.robot import Robot
from strandbeest.sim.rollout import Rollout

_MOST_CELLS = 160
"""Along each side. Larger ground gets larger cells."""
_TILES_PER_MARGIN = 12
_SPAN_ALLOWANCE = 1.1
"""Bodies reach past their centres of mass."""
_END_SLACK_M = 1e-9
"""Keeps the last row and column, which rounding could drop."""


@dataclass(frozen=True)
class Ground:
    corners: Floats
    """(row, column, 3), from the south-west."""
    cells_per_tile: int


def span_of(robot: Robot) -> float:
    """About how much room the robot takes up, for framing it."""
    centres = [robot.origins[body.name] + body.inertia.centre for body in robot.bodies]
    widest = np.ptp(centres, axis=0).max()
    return float(_SPAN_ALLOWANCE * widest + robot.standing_height)


def ground_around(rollout: Rollout, margin: float) -> Ground:
    """It reaches `margin` metres past the track, or to the terrain's edge."""
    terrain = rollout.terrain
    track = rollout.base.position[:, :2]
    low = track.min(axis=0) - margin
    high = track.max(axis=0) + margin
    tile = margin / _TILES_PER_MARGIN
    if terrain:
        cell = np.array(terrain.cell)
        half = np.array([terrain.size_x, terrain.size_y]) / 2
        # Start on one of the terrain's own grid lines.
        from_edge = np.maximum(low + half, 0)
        low = np.floor(from_edge / cell) * cell - half
        high = np.minimum(high, half)
        cells_per_tile = max(1, round(tile / cell.max()))
    else:
        cell = np.array([tile, tile])
        cells_per_tile = 1

    x, y = _grid(low=low, high=high, cell=cell)
    heights = terrain.surface(x, y)[0] if terrain else 0 * x
    corners = np.stack([x, y, heights], axis=-1)
    return Ground(corners=corners, cells_per_tile=cells_per_tile)


def _grid(low: Floats, high: Floats, cell: Floats) -> tuple[Floats, Floats]:
    """The x and y of each corner, a whole number of cells apart."""
    counts = (high - low) / cell
    step = cell * np.ceil(counts / _MOST_CELLS)
    end = high + _END_SLACK_M
    eastward = np.arange(low[0], end[0], step[0])
    northward = np.arange(low[1], end[1], step[1])
    x, y = np.meshgrid(eastward, northward)
    return x, y
