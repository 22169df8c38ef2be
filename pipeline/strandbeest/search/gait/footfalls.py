"""When each foot is on the ground."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from strandbeest.report.plots import COLOURS, plot_bytes
from strandbeest.search.gait.figures import SETTLING_CYCLES, Motion
from strandbeest.sim.forces import foot_depths

_SIZE_INCHES = (8, 4.5)
_HALF_BAR_ROWS = 0.35
_MARGIN_ROWS = 0.6
"""From the middle of the first or the last bar to the plot's edge."""
_CM_PER_M = 100


def footfall_png(motion: Motion, foot_labels: Sequence[str]) -> bytes:
    """Over the measured cycles. The labels are in the order of the robot's feet."""
    rollout = motion.rollout
    is_shown = rollout.time >= SETTLING_CYCLES * motion.period_s
    times = rollout.time[is_shown]
    foot_heights = -foot_depths(rollout)[:, is_shown]

    figure = Figure(figsize=_SIZE_INCHES, layout="constrained")
    bars, lifts = figure.subplots(nrows=2, sharex=True)
    for row, (heights, colour) in enumerate(zip(foot_heights, COLOURS, strict=False)):
        bars.fill_between(
            times,
            y1=row - _HALF_BAR_ROWS,
            y2=row + _HALF_BAR_ROWS,
            where=heights <= 0,
            color=colour,
            linewidth=0,
        )
        lifts.plot(times, np.maximum(heights, 0) * _CM_PER_M, color=colour)
    rows = range(len(foot_labels))
    bars.set_yticks(rows, foot_labels)
    bars.set(
        title=f"Feet on the ground, simulated in MuJoCo. The period is {motion.period_s:.2f} s",
        ylim=(rows[-1] + _MARGIN_ROWS, -_MARGIN_ROWS),
    )
    lifts.set(xlabel="Time, s", ylabel="Foot height, cm")
    return plot_bytes(figure)
