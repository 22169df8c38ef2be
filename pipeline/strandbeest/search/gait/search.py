"""Finding the steadiest, or the fastest, of the gaits that pass the filters."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np
import pyarrow as pa

from strandbeest.errors import (
    Argument,
    InputError,
    StrandbeestError,
    require_between,
)
from strandbeest.progress import Progress
from strandbeest.search.gait.filters import Filters, gait_figures
from strandbeest.search.islands import Island, Rounds, Row, Task, checked_seed, evolve
from strandbeest.sim.rollout import Rollout

MOST_BUDGET = 1_000_000
_ISLANDS, _ROUNDS = 2, 5
_SPARE = 0.05
"""The search asks this much more than the filters do, so that its gaits still pass at another step."""
_NOISE_M = 1e-5
"""Stability errors below this are numerical, and do not rank."""
_FAILED = 100.0

Gait = dict[str, float]
"""A value for each parameter."""


class Mover(Protocol):
    """A robot and the gaits that it can have."""

    @property
    def parameters(self) -> dict[str, tuple[float, float, float]]:
        """Each one's lowest, starting and highest value."""

    def move(self, gait: Gait) -> tuple[Rollout, float]:
        """The motion over `filters.CYCLES` periods, and the period."""


@dataclass(frozen=True)
class Search:
    mover: Mover
    filters: Filters
    spread: float
    fastest: bool = False
    turn_radius_m: float | None = None

    def gait(self, point: np.ndarray) -> Gait:
        """A point holds each parameter's change from its start, as a share of its range."""
        pairs = zip(self.mover.parameters.items(), point, strict=True)
        return {
            name: round(float(np.clip(start + x * (high - low), low, high)), 4)
            for (name, (low, start, high)), x in pairs
        }

    def figures(self, motion: tuple[Rollout, float]) -> dict[str, float]:
        return gait_figures(*motion, self.turn_radius_m)

    def ranked(
        self, rounds: Rounds, budget: int, seed: int, progress: Progress, kept: int
    ) -> tuple[list[Row], int]:
        """The trials that pass the filters, best first, and how many were run. `kept` runs are set aside."""
        size = 4 + 2 * round(1.5 * len(self.mover.parameters) ** 0.5)
        require_between("budget", budget, _ISLANDS * size + kept, MOST_BUDGET)
        islands = [
            Island((checked_seed(seed), n), [0] * len(self.mover.parameters), self.spread, size)
            for n in range(_ISLANDS)
        ]
        for number, generations in enumerate(
            np.array_split(range((budget - kept) // (_ISLANDS * size)), _ROUNDS)
        ):
            if len(generations):
                report: Callable[[float], None] = partial(_round_progress, progress, number)
                rounds.run(partial(_run_generations, self), islands, len(generations), report)
        rows = [row for island in islands for row in island.rows]
        passing = [
            row for row in rows if row["cost"] < _FAILED and not self.filters.shortfalls(row)
        ]
        if not passing:
            raise self._why_none(rows)
        return sorted(passing, key=lambda row: row["cost"]), len(rows)

    def _why_none(self, rows: list[Row]) -> "NoGaitError":
        failures = Counter(
            name for row in rows if row["cost"] < _FAILED for name in self.filters.shortfalls(row)
        )
        if not failures:
            return NoGaitError(f"None of the {len(rows):,} gaits tried ran to its end.")
        name, count = failures.most_common(1)[0]
        return NoGaitError(
            f"No gait passed every filter. The one on {name}, at {getattr(self.filters, name):g}, rejects the most: "
            f"{count:,} of {len(rows):,}. Raise ",
            Argument("budget"),
            ", or ask for less.",
        )


class NoGaitError(InputError):
    """Nothing passed the filters."""


def _round_progress(progress: Progress, number: int, done: float) -> None:
    progress("Searching gaits", (number + done) / _ROUNDS)


def _run_generations(search: Search, task: Task) -> pa.Table:
    rows = evolve(task, partial(_trial, search))
    return pa.table(
        {
            name: [row.get(name) for row in rows]
            for name in dict.fromkeys(key for row in rows for key in row)
        }
    )


def _trial(search: Search, point: np.ndarray) -> Row:
    low, start, high = np.array(list(search.mover.parameters.values())).T
    wanted = start + point * (high - low)
    outside = float((abs(wanted - np.clip(wanted, low, high)) / (high - low)).sum())
    try:
        figures = search.figures(search.mover.move(search.gait(point)))
    except StrandbeestError:
        return {"cost": _FAILED + outside}
    error = np.log10(max(figures["stability_error_m"], _NOISE_M) / _NOISE_M)
    if shortfalls := search.filters.shortfalls(figures, _SPARE):
        # A little weight on steadiness leads the way there, and keeps a lucky stumble from looking like progress.
        cost = 10 + sum(np.log1p(each) for each in shortfalls.values()) + 0.03 * error
    else:
        cost = 0.1 * error - figures["speed_m_s"] if search.fastest else error
    return figures | {"cost": float(cost) + outside}
