"""What a trial of some lengths costs. A point of the search holds changes, as shares of the starting lengths."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from strandbeest.arrays import Floats, Points
from strandbeest.design.design import Design
from strandbeest.errors import StrandbeestError
from strandbeest.search.islands import Task, evolve
from strandbeest.search.optimize.goals import PATH_FIGURES, WALK_FIGURES, Figures, Goals
from strandbeest.search.optimize.trials import screen, with_lengths
from strandbeest.search.sweep.job import OK, failure
from strandbeest.search.sweep.measures.walk import walk

_RANGE = 0.5
_UNUSABLE = 10.0
_HOPELESS = 0.25
"""A leg this far short of a limit on its path is not worth walking."""
_FOOTING_MM = 10.0
_ENOUGH = 0.15
"""Estimates are rough, so a margin past this earns nothing: it only leads to freakish legs."""
_PULL, _SCREENING_PULL = 0.02, 50
"""Toward the starting leg, so that lengths which change nothing stay put; and how much harder while estimating."""


@dataclass(frozen=True)
class Problem:
    design: Design
    goals: Goals
    target: Points | None
    screened: Figures
    walked: Figures
    """The starting design's figures, by each way of measuring."""

    @property
    def start(self) -> dict[str, float]:
        return self.design.linkage.lengths | self.design.file.lengths

    def lengths(self, shares: Floats) -> dict[str, float]:
        """To 0.01 mm. A short length may move as far as one a third of the usual."""
        least = np.mean(np.abs(list(self.start.values()))) / 3
        moves = zip(self.start.items(), np.clip(shares, -_RANGE, _RANGE), strict=True)
        return {
            name: round(float(mm + max(abs(mm), least) * share), 2) for (name, mm), share in moves
        }


def run_generations(problem: Problem, walks: bool, task: Task) -> pa.Table:
    rows = evolve(task, lambda shares: _trial(problem, walks, task.island.weights, shares))
    numbers = dict.fromkeys(("cost", *PATH_FIGURES, *WALK_FIGURES), pa.float64())
    return pa.Table.from_pylist(
        rows, pa.schema({"point": pa.list_(pa.float64()), "status": pa.string(), **numbers})
    )


def _trial(
    problem: Problem, walks: bool, weights: tuple[float, ...], shares: Floats
) -> dict[str, Any]:
    goals, lengths = problem.goals, problem.lengths(shares)
    figures, lack = screen(problem.design, lengths, problem.target)
    pull = _PULL * float(np.mean(shares**2)) + float(np.maximum(abs(shares) - _RANGE, 0).sum())
    row: dict[str, Any] = {"status": "unusable"}
    if lack := lack or max(
        0.0, min(problem.screened["footing_mm"], _FOOTING_MM) - figures["footing_mm"]
    ):
        return row | {"cost": _UNUSABLE + lack + pull}
    on_path = {name: value for name, value in figures.items() if name in PATH_FIGURES}
    if not walks:
        # Estimates stand in for walking figures, each scaled to be right for the starting design.
        estimates = {
            name: figures[name] * problem.walked[name] / problem.screened[name]
            for name in ("bob_mm", "distance_m")
        }
        cost = goals.cost(on_path | estimates, problem.walked, weights)
        cost = cost if goals.objectives else max(cost, -_ENOUGH)
        return row | on_path | {"status": OK, "cost": cost + _SCREENING_PULL * pull}
    if (cost := goals.cost(on_path, problem.walked, weights)) > _HOPELESS:
        return row | on_path | {"status": "screened out", "cost": _UNUSABLE / 2 + cost}
    try:
        walked = walk(with_lengths(problem.design, lengths))
    except StrandbeestError as error:
        walked = failure(error)
    if walked["status"] != OK or walked["cost_of_transport"] is None:
        return (
            row
            | on_path
            | {"status": walked["status"].replace(OK, "stalls"), "cost": _UNUSABLE / 2 + cost}
        )
    figures = on_path | {name: walked[name] for name in WALK_FIGURES}
    return (
        row | figures | {"status": OK, "cost": goals.cost(figures, problem.walked, weights) + pull}
    )
