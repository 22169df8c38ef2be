"""A search's trade-off front as a table and a plot, and its best leg beside the one it started from."""

import numpy as np
from matplotlib.figure import Figure

from strandbeest.design.design import Design
from strandbeest.files.spreadsheet import csv_bytes
from strandbeest.report.plots import COLOURS, draw_leg, plot_bytes
from strandbeest.search.islands import Row
from strandbeest.search.optimize.goals import PATH_FIGURES, WALK_FIGURES
from strandbeest.search.optimize.search import Problem
from strandbeest.search.optimize.trials import box_centre


def front_files(
    problem: Problem, walked: list[Row], passing: list[Row], best: Design
) -> dict[str, bytes]:
    senses = problem.goals.trade_offs or {"distance_m": 1}
    if len(senses) == 1:  # a lone objective is shown against what it costs
        senses = senses | (
            {"distance_m": 1} if "cost_of_transport" in senses else {"cost_of_transport": -1}
        )
    front = [
        passing[index]
        for index in undominated(
            np.array([[s * row[n] for n, s in senses.items()] for row in passing])
        )
    ]
    names = [name for name in PATH_FIGURES + WALK_FIGURES if front[0][name] is not None]
    table = [
        [*problem.lengths(np.array(row["point"])).values(), *(row[name] for name in names)]
        for row in front
    ]
    chosen = next(
        row for row in passing if problem.lengths(np.array(row["point"])) == best.file.lengths
    )
    return {
        "front.csv": csv_bytes([[*(f"lengths.{name}" for name in problem.start), *names], *table]),
        "front.png": plot_bytes(
            _front_plot(list(senses), dict(problem.walked), walked, front, chosen)
        ),
        "legs.png": plot_bytes(_legs_plot(problem, best)),
    }


def undominated(scores: np.ndarray) -> list[int]:
    """The rows of (row, score) that no other matches in every score and beats in one. Higher is better."""
    return [
        i
        for i, row in enumerate(scores)
        if not ((scores >= row).all(axis=1) & (scores > row).any(axis=1)).any()
    ]


def _front_plot(
    names: list[str], start: Row, walked: list[Row], front: list[Row], chosen: Row
) -> Figure:
    first, *others = names
    figure = Figure(figsize=(max(6, 3.4 * len(others)), 4), layout="constrained")
    layers = {
        "walked": (walked, ".", "0.8", 4),
        "front": (front, "o", COLOURS[0], 4),
        "best": ([chosen], "*", COLOURS[1], 15),
        "start": ([start], "s", "black", 7),
    }
    for axes, name in zip(figure.subplots(1, len(others), squeeze=False)[0], others, strict=True):
        for label, (rows, marker, colour, size) in layers.items():
            axes.plot(
                [row[first] for row in rows],
                [row[name] for row in rows],
                marker,
                color=colour,
                ms=size,
                label=label,
            )
        low, high = (
            min(row[name] for row in [start, *front]),
            max(row[name] for row in [start, *front]),
        )
        room = 0.4 * (high - low) or 0.1 * abs(high) or 1
        axes.set(xlabel=first, ylabel=name, ylim=(low - room, high + room))
    figure.legend(
        *axes.get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False
    )
    figure.suptitle("Trade-offs, simulated in the reduced engine")
    return figure


def _legs_plot(problem: Problem, best: Design) -> Figure:
    figure = Figure(figsize=(9, 5.5), layout="constrained")
    panels = figure.subplots(1, 2, sharex=True, sharey=True)
    for axes, title, design in zip(panels, ("Start", "Best"), (problem.design, best), strict=True):
        draw_leg(axes, design)
        axes.set(title=title, aspect="equal", xlabel="x, mm")
        if (target := problem.target) is not None:
            path = design.turn.pins[design.linkage.feet[0]]
            points = target - box_centre(target) + box_centre(path)
            axes.plot(points.real, points.imag, "k.", ms=4)
    return figure
