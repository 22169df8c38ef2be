"""What a trial of some lengths costs.

A point of the search holds changes, as shares of the starting lengths.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

from strandbeest.arrays import Floats, Points
from strandbeest.design.design import Design
from strandbeest.errors import StrandbeestError
from strandbeest.search.islands import Row, Task, evolve
from strandbeest.search.optimize.goals import PATH_FIGURES, WALK_FIGURES, Figures, Goals
from strandbeest.search.optimize.trials import screen, with_lengths
from strandbeest.search.sweep.job import OK, failure
from strandbeest.search.sweep.measures.walk import walk

_RANGE = 0.5
"""The most that a length may change, as a share of itself."""
_UNUSABLE = 10.0
"""The least cost of a leg that cannot turn or stand."""
_UNWALKED = _UNUSABLE / 2
"""Added to the cost of a usable leg that has no walk, to rank it behind those that have."""
_HOPELESS = 0.25
"""A leg this far short of a limit on its path is not worth walking."""
_FOOTING_MM = 10.0
"""The footing that a leg needs so as not to tip, unless the starting leg has less."""
_ENOUGH = 0.15
"""Estimates are rough, so a margin past this earns nothing: it only leads to freakish legs."""
_PULL = 0.02
"""Toward the starting leg, so that lengths which change nothing stay put."""
_SCREENING_PULL = 50
"""How much harder that pull is while estimating."""
_ESTIMATED = ("bob_mm", "distance_m")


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
        start = self.start
        least_reach_mm = np.mean(np.abs(list(start.values()))) / 3
        allowed = np.clip(shares, -_RANGE, _RANGE)
        lengths = {}
        for (name, mm), share in zip(start.items(), allowed, strict=True):
            reach_mm = max(abs(mm), least_reach_mm)
            lengths[name] = round(float(mm + reach_mm * share), ndigits=2)
        return lengths

    def lengths_of(self, row: Row) -> dict[str, float]:
        return self.lengths(np.array(row["point"]))


def figures_of(row: Row) -> dict[str, float]:
    """Those that the trial came far enough to measure."""
    return {name: value for name, value in row.items() if isinstance(value, float)}


def run_generations(problem: Problem, task: Task, *, walks: bool) -> pa.Table:
    """What a worker runs. Unless it `walks` the legs, it estimates their walks."""
    trial = partial(_trial, problem, weights=task.island.weights, walks=walks)
    rows = evolve(task, trial)
    numbers = dict.fromkeys(("cost", *PATH_FIGURES, *WALK_FIGURES), pa.float64())
    schema = pa.schema({"point": pa.list_(pa.float64()), "status": pa.string(), **numbers})
    return pa.Table.from_pylist(rows, schema)


def _trial(problem: Problem, shares: Floats, weights: tuple[float, ...], walks: bool) -> Row:
    lengths = problem.lengths(shares)
    screened, lack_mm = screen(problem.design, lengths, problem.target)
    if not lack_mm:
        needed_mm = min(problem.screened["footing_mm"], _FOOTING_MM)
        lack_mm = max(0.0, needed_mm - screened["footing_mm"])
    pull = _pull(shares)
    if lack_mm:
        return {"status": "unusable", "cost": _UNUSABLE + lack_mm + pull}
    on_path = {name: value for name, value in screened.items() if name in PATH_FIGURES}
    if walks:
        return _walked_row(problem, lengths=lengths, on_path=on_path, weights=weights, pull=pull)
    cost = problem.goals.cost(on_path | _estimates(problem, screened), problem.walked, weights)
    if not problem.goals.objectives:
        cost = max(cost, -_ENOUGH)
    return {**on_path, "status": OK, "cost": cost + _SCREENING_PULL * pull}


def _pull(shares: Floats) -> float:
    """The cost of straying: slight within the range, and steep beyond it."""
    beyond_range = np.maximum(abs(shares) - _RANGE, 0)
    return _PULL * float(np.mean(shares**2)) + float(beyond_range.sum())


def _estimates(problem: Problem, screened: Figures) -> dict[str, float]:
    """They stand in for walking figures, each scaled to be right for the starting design."""
    return {
        name: screened[name] * problem.walked[name] / problem.screened[name] for name in _ESTIMATED
    }


def _walked_row(
    problem: Problem,
    lengths: dict[str, float],
    on_path: dict[str, float],
    weights: tuple[float, ...],
    pull: float,
) -> Row:
    path_cost = problem.goals.cost(on_path, problem.walked, weights)
    unwalked = {**on_path, "cost": _UNWALKED + path_cost}
    if path_cost > _HOPELESS:
        return {**unwalked, "status": "screened out"}
    try:
        walked = walk(with_lengths(problem.design, lengths))
    except StrandbeestError as error:
        walked = failure(error)
    if walked["status"] != OK:
        return {**unwalked, "status": walked["status"]}
    if walked["cost_of_transport"] is None:
        return {**unwalked, "status": "stalls"}
    figures = on_path | {name: walked[name] for name in WALK_FIGURES}
    cost = problem.goals.cost(figures, problem.walked, weights)
    return {**figures, "status": OK, "cost": cost + pull}
