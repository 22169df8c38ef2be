"""When each foot is on the ground."""

import numpy as np
from matplotlib.figure import Figure

from strandbeest.report.plots import COLOURS, plot_bytes
from strandbeest.search.gait.filters import SETTLING_CYCLES
from strandbeest.sim.forces import foot_depths
from strandbeest.sim.rollout import Rollout


def footfall_png(rollout: Rollout, period_s: float) -> bytes:
    figure = Figure(figsize=(8, 4.5), layout="constrained")
    bars, lifts = figure.subplots(2, 1, sharex=True)
    shown = rollout.time >= SETTLING_CYCLES * period_s
    names = [foot.body.removesuffix("_lower").replace("_", " ") for foot in rollout.robot.feet]
    for row, (heights, colour) in enumerate(
        zip(-foot_depths(rollout)[:, shown], COLOURS, strict=False)
    ):
        bars.fill_between(
            rollout.time[shown], row - 0.35, row + 0.35, where=heights <= 0, color=colour, lw=0
        )
        lifts.plot(rollout.time[shown], np.maximum(heights, 0) * 100, color=colour)
    bars.set_yticks(range(len(names)), names)
    bars.set(
        title=f"Feet on the ground, simulated in MuJoCo. The period is {period_s:.2f} s",
        ylim=(len(names) - 0.4, -0.6),
    )
    lifts.set(xlabel="Time, s", ylabel="Foot height, cm")
    return plot_bytes(figure)
