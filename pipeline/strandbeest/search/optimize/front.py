"""A search's trade-off front as a table and a plot, and its best leg beside its first."""

import numpy as np
from matplotlib.figure import Figure

from strandbeest.design.design import Design
from strandbeest.files.spreadsheet import csv_bytes
from strandbeest.report.plots import COLOURS, draw_leg, plot_bytes
from strandbeest.search.islands import Row
from strandbeest.search.optimize.goals import HIGHER, LOWER, PATH_FIGURES, WALK_FIGURES, Goals
from strandbeest.search.optimize.search import Problem
from strandbeest.search.optimize.trials import box_centre

_PANEL_WIDTH_INCHES = 3.4
_LEAST_WIDTH_INCHES = 6
_FRONT_HEIGHT_INCHES = 4
_LEGS_SIZE_INCHES = (9, 5.5)
_ROOM_SHARE = 0.4
"""Shown above and below the front and the start, as a share of their range."""
_FLAT_ROOM_SHARE = 0.1
"""The same where they have no range, as a share of their value."""


def front_files(
    problem: Problem, walked: list[Row], passing: list[Row], best: Design
) -> dict[str, bytes]:
    signs = _signs_to_show(problem.goals)
    scores = np.array([_scores(row, signs) for row in passing])
    front = [passing[index] for index in undominated(scores)]
    chosen = next(row for row in passing if problem.lengths_of(row) == best.file.lengths)
    plot = _front_plot(
        names=list(signs), start=dict(problem.walked), walked=walked, front=front, chosen=chosen
    )
    return {
        "front.csv": _front_csv(problem, front),
        "front.png": plot_bytes(plot),
        "legs.png": plot_bytes(_legs_plot(problem, best)),
    }


def undominated(scores: np.ndarray) -> list[int]:
    """The rows of (row, score) that no other matches in every score and beats in one.

    Higher is better.
    """
    kept = []
    for index, row in enumerate(scores):
        matches_all = (scores >= row).all(axis=1)
        beats_one = (scores > row).any(axis=1)
        if not (matches_all & beats_one).any():
            kept.append(index)
    return kept


def _signs_to_show(goals: Goals) -> dict[str, int]:
    """At least two figures: a lone objective is shown against what it costs."""
    signs = goals.trade_offs or {"distance_m": HIGHER}
    if len(signs) > 1:
        return signs
    if "cost_of_transport" in signs:
        return signs | {"distance_m": HIGHER}
    return signs | {"cost_of_transport": LOWER}


def _scores(row: Row, signs: dict[str, int]) -> list[float]:
    return [sign * row[name] for name, sign in signs.items()]


def _front_csv(problem: Problem, front: list[Row]) -> bytes:
    keys = [f"lengths.{name}" for name in problem.start]
    names = [name for name in PATH_FIGURES + WALK_FIGURES if front[0][name] is not None]
    table: list[list[object]] = [[*keys, *names]]
    for row in front:
        lengths = problem.lengths_of(row).values()
        figures = [row[name] for name in names]
        table.append([*lengths, *figures])
    return csv_bytes(table)


def _front_plot(
    names: list[str], start: Row, walked: list[Row], front: list[Row], chosen: Row
) -> Figure:
    """A panel for each figure but the first, against the first."""
    x_name, *y_names = names
    width = max(_LEAST_WIDTH_INCHES, _PANEL_WIDTH_INCHES * len(y_names))
    figure = Figure(figsize=(width, _FRONT_HEIGHT_INCHES), layout="constrained")
    (panels,) = figure.subplots(nrows=1, ncols=len(y_names), squeeze=False)
    layers = [
        (walked, {"label": "walked", "marker": ".", "color": "0.8", "markersize": 4}),
        (front, {"label": "front", "marker": "o", "color": COLOURS[0], "markersize": 4}),
        ([chosen], {"label": "best", "marker": "*", "color": COLOURS[1], "markersize": 15}),
        ([start], {"label": "start", "marker": "s", "color": "black", "markersize": 7}),
    ]
    for axes, y_name in zip(panels, y_names, strict=True):
        for rows, style in layers:
            x = [row[x_name] for row in rows]
            y = [row[y_name] for row in rows]
            axes.plot(x, y, linestyle="none", **style)
        in_view = [row[y_name] for row in [start, *front]]
        axes.set(xlabel=x_name, ylabel=y_name, ylim=_range_around(in_view))
    handles, labels = panels[-1].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=len(layers), frameon=False)
    figure.suptitle("Trade-offs, simulated in the reduced engine")
    return figure


def _range_around(values: list[float]) -> tuple[float, float]:
    low = min(values)
    high = max(values)
    room = _ROOM_SHARE * (high - low)
    if not room:
        room = _FLAT_ROOM_SHARE * abs(high) or 1
    return low - room, high + room


def _legs_plot(problem: Problem, best: Design) -> Figure:
    figure = Figure(figsize=_LEGS_SIZE_INCHES, layout="constrained")
    panels = figure.subplots(nrows=1, ncols=2, sharex=True, sharey=True)
    designs = {"Start": problem.design, "Best": best}
    for axes, (title, design) in zip(panels, designs.items(), strict=True):
        draw_leg(axes, design)
        axes.set(title=title, aspect="equal", xlabel="x, mm")
        if problem.target is not None:
            path = design.turn.pins[design.linkage.feet[0]]
            points = problem.target - box_centre(problem.target) + box_centre(path)
            axes.plot(points.real, points.imag, "k.", markersize=4)
    return figure
