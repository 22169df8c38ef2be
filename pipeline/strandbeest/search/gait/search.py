"""Finding the steadiest, or the fastest, of the gaits that pass the filters."""

from collections import Counter
from dataclasses import asdict, dataclass
from functools import partial
from itertools import chain
from typing import Protocol

import numpy as np
import pyarrow as pa

from strandbeest.arguments import checked_seed
from strandbeest.errors import Argument, InputError, StrandbeestError, require_between
from strandbeest.progress import Progress
from strandbeest.search.gait.figures import GaitFigures, Motion, gait_figures
from strandbeest.search.gait.filters import Filters
from strandbeest.search.islands import Island, Rounds, Row, Task, evolve, spaced

MOST_BUDGET = 1_000_000
_ISLANDS = 2
_ROUNDS = 5
"""A search can be resumed after each of these."""
_SPARE = 0.05
"""The search asks this much more than the filters, so that its gaits still pass at another step."""
_NOISE_M = 1e-5
"""Stability errors below this are numerical, and do not rank."""
_FAILED_COST = 100.0
"""The least cost of a gait whose run did not end."""
_FILTERED_COST = 10
"""The least cost of a gait that falls short of a filter."""
_UNSTEADINESS_WEIGHT_IF_FILTERED = 0.03
"""A little weight leads toward steadiness, and keeps a lucky stumble from looking like progress."""
_UNSTEADINESS_WEIGHT_IF_FASTEST = 0.1
"""The speed in m/s that a tenfold smaller stability error is worth, when ranking by speed."""
_GAIT_DECIMALS = 4

Gait = dict[str, float]
"""A value for each parameter."""


@dataclass(frozen=True, kw_only=True)
class Parameter:
    """The values that the search may give it, and the one that it starts from."""

    lowest: float
    start: float
    highest: float

    @classmethod
    def around(cls, start: float, *, reach: float) -> "Parameter":
        return cls(lowest=start - reach, start=start, highest=start + reach)

    @property
    def span(self) -> float:
        return self.highest - self.lowest

    def value(self, change: float) -> float:
        """After a change from the start, as a share of the span. It stops at the limits."""
        return float(np.clip(self._wanted(change), self.lowest, self.highest))

    def overshoot(self, change: float) -> float:
        """How far past a limit that change aims, as a share of the span."""
        return abs(self._wanted(change) - self.value(change)) / self.span

    def _wanted(self, change: float) -> float:
        return self.start + change * self.span


class Mover(Protocol):
    """A robot and the gaits that it can have."""

    @property
    def parameters(self) -> dict[str, Parameter]: ...

    def move(self, gait: Gait) -> Motion: ...


def starting_gait(mover: Mover) -> Gait:
    return {name: parameter.start for name, parameter in mover.parameters.items()}


class NoGaitError(InputError):
    """Nothing passed the filters."""


@dataclass(frozen=True)
class Ranking:
    passing: list[Row]
    """The trials that pass the filters, best first."""
    runs: int
    """How many trials there were in all."""


@dataclass(frozen=True, kw_only=True)
class Search:
    """A point holds each parameter's change from its start, as a share of its span."""

    mover: Mover
    filters: Filters
    spread: float
    """Of the first generation's points."""
    fastest: bool = False
    turn_radius_m: float | None = None

    def gait(self, point: np.ndarray) -> Gait:
        gait = {}
        for (name, parameter), change in zip(self.mover.parameters.items(), point, strict=True):
            gait[name] = round(parameter.value(change), _GAIT_DECIMALS)
        return gait

    def figures(self, motion: Motion) -> GaitFigures:
        return gait_figures(motion, self.turn_radius_m)

    def ranked(
        self, rounds: Rounds, *, budget: int, set_aside: int, seed: int, progress: Progress
    ) -> Ranking:
        """Run the search. `set_aside` runs of the budget are left for confirming a gait."""
        runs_a_generation = _ISLANDS * self._population
        require_between("budget", budget, low=runs_a_generation + set_aside, high=MOST_BUDGET)
        islands = self._islands(checked_seed(seed))
        generations = (budget - set_aside) // runs_a_generation
        shares = np.array_split(range(generations), _ROUNDS)
        for number, share in enumerate(shares):
            if len(share):
                rounds.run(
                    partial(_run_generations, self),
                    islands,
                    generations=len(share),
                    progress=partial(_round_progress, progress, number),
                )
        rows = []
        for island in islands:
            rows += island.rows
        return self._ranking(rows)

    def candidates(self, ranking: Ranking, count: int) -> list[Gait]:
        """The gaits to confirm, best first."""
        rows = spaced(ranking.passing, count)
        return [self.gait(np.array(row["point"])) for row in rows]

    @property
    def _population(self) -> int:
        """An even number, near 4 plus 3 times the root of the number of parameters."""
        root = len(self.mover.parameters) ** 0.5
        return 4 + 2 * round(1.5 * root)

    def _islands(self, seed: int) -> list[Island]:
        return [
            Island(
                seed=(seed, number),
                centre=[0] * len(self.mover.parameters),
                spread=self.spread,
                population=self._population,
            )
            for number in range(_ISLANDS)
        ]

    def _ranking(self, rows: list[Row]) -> Ranking:
        finished = [row for row in rows if row["cost"] < _FAILED_COST]
        if not finished:
            raise NoGaitError(f"None of the {len(rows):,} gaits tried ran to its end.")
        passing = []
        rejections: Counter[str] = Counter()
        for row in finished:
            shortfalls = self.filters.shortfalls(GaitFigures.of(row))
            rejections.update(shortfalls.keys())
            if not shortfalls:
                passing.append(row)
        if not passing:
            raise self._none_passed(rejections, runs=len(rows))
        passing.sort(key=lambda row: row["cost"])
        return Ranking(passing=passing, runs=len(rows))

    def _none_passed(self, rejections: Counter[str], runs: int) -> NoGaitError:
        [(name, count)] = rejections.most_common(1)
        bound = self.filters.limits[name].bound
        return NoGaitError(
            f"No gait passed every filter. The one on {name}, at {bound:g}, rejects the most: "
            f"{count:,} of {runs:,}. Raise ",
            Argument("budget"),
            ", or ask for less.",
        )


def _round_progress(progress: Progress, number: int, done: float) -> None:
    progress("Searching gaits", (number + done) / _ROUNDS)


def _run_generations(search: Search, task: Task) -> pa.Table:
    """A run that did not end has no figures, so its row is filled out with nulls."""
    rows = evolve(task, partial(_trial, search))
    names = dict.fromkeys(chain.from_iterable(rows))
    columns = {}
    for name in names:
        columns[name] = [row.get(name) for row in rows]
    return pa.table(columns)


def _trial(search: Search, point: np.ndarray) -> Row:
    """A point past the limits is run at the limits, and costs more the further out it is."""
    changes = zip(search.mover.parameters.values(), point, strict=True)
    overshoots = [parameter.overshoot(change) for parameter, change in changes]
    penalty = float(np.sum(overshoots))
    try:
        motion = search.mover.move(search.gait(point))
        figures = search.figures(motion)
    except StrandbeestError:
        return {"cost": _FAILED_COST + penalty}
    return asdict(figures) | {"cost": _cost(search, figures) + penalty}


def _cost(search: Search, figures: GaitFigures) -> float:
    error_m = max(figures.stability_error_m, _NOISE_M)
    unsteadiness = np.log10(error_m / _NOISE_M)
    shortfalls = search.filters.shortfalls(figures, spare=_SPARE)
    if shortfalls:
        missed_by = sum(np.log1p(share) for share in shortfalls.values())
        return float(_FILTERED_COST + missed_by + _UNSTEADINESS_WEIGHT_IF_FILTERED * unsteadiness)
    if search.fastest:
        return float(_UNSTEADINESS_WEIGHT_IF_FASTEST * unsteadiness - figures.speed_m_s)
    return float(unsteadiness)
