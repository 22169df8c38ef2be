"""CMA-ES on independent islands, run in rounds on the sweeps' workers and resumable after each."""

import tempfile
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from strandbeest.files.folder import OutputFolder
from strandbeest.search.workers.store import Chunks, chunks_for
from strandbeest.search.workers.workers import Workers

Row = dict[str, Any]
"""One trial: its `point`, its `cost`, and whatever else was measured."""

_SILENT = -9
"""The verbosity at which `cma` prints nothing."""


@dataclass
class Island:
    """One independent run of the optimiser, with its trials so far."""

    seed: tuple[int, ...]
    centre: Sequence[float]
    spread: float
    population: int = 16
    weights: tuple[float, ...] = ()
    """Of the objectives, so that islands can lean different ways."""
    rows: list[Row] = field(default_factory=list)

    @property
    def best(self) -> Row:
        return min(self.rows, key=lambda row: row["cost"])


@dataclass(frozen=True)
class Task:
    """One island's share of a round."""

    island: Island
    earlier_costs: list[float]
    generations: int


class Rounds:
    """Each island's share of a round is one chunk on disk.

    A search that is run again finds them, in the same order.
    """

    def __init__(self, chunks: Chunks, workers: Workers) -> None:
        self._chunks = chunks
        self._workers = workers
        self._next = 0

    def run(
        self,
        function: Callable[[Task], pa.Table],
        islands: Sequence[Island],
        generations: int,
        progress: Callable[[float], None],
    ) -> None:
        numbered = dict(enumerate(islands, start=self._next))
        self._next += len(islands)
        tasks = []
        for index, island in numbered.items():
            if not self._chunks.has(index):
                tasks.append((index, _task_for(island, generations)))
        remaining = len(tasks)
        progress(1 - remaining / len(islands))
        for index, table in self._workers.run(function, iter(tasks)):
            self._chunks.add(index, table)
            remaining -= 1
            progress(1 - remaining / len(islands))
        for index, island in numbered.items():
            island.rows += self._chunks.get(index).to_pylist()


def _task_for(island: Island, generations: int) -> Task:
    """A worker needs only the costs of the earlier trials, so their rows are not sent."""
    return Task(
        island=replace(island, rows=[]),
        earlier_costs=[row["cost"] for row in island.rows],
        generations=generations,
    )


@contextmanager
def resumable(
    folder: OutputFolder | None, fingerprint: str, jobs: int | None, scheduler: str | None
) -> Iterator[Rounds]:
    """The rounds of one search. Until it ends they are kept in its output folder, if it has one."""
    with tempfile.TemporaryDirectory() as scratch, Workers(jobs, scheduler) as workers:
        home = folder.path if folder else Path(scratch)
        with chunks_for(home / "search", fingerprint) as chunks:
            yield Rounds(chunks, workers)


def evolve(task: Task, trial: Callable[[np.ndarray], Row]) -> list[Row]:
    """The trials of the task's new generations.

    The earlier costs are replayed to bring the optimiser back to where it was, so no state need be
    saved.
    """
    strategy = _new_strategy(task.island)
    size = task.island.population
    for start in range(0, len(task.earlier_costs), size):
        strategy.tell(strategy.ask(), task.earlier_costs[start : start + size])
    rows = []
    for _ in range(task.generations):
        points = strategy.ask()
        generation = [trial(point) | {"point": point.tolist()} for point in points]
        strategy.tell(points, [row["cost"] for row in generation])
        rows += generation
    return rows


def _new_strategy(island: Island) -> Any:
    with warnings.catch_warnings(action="ignore"):
        import cma
    random = np.random.default_rng(island.seed)
    options = {
        "popsize": island.population,
        "randn": lambda *shape: random.normal(size=shape),
        "seed": np.nan,  # leaves NumPy's global generator alone
        "verbose": _SILENT,
    }
    return cma.CMAEvolutionStrategy(list(island.centre), island.spread, options)


def spaced(ranked: list[Row], count: int) -> list[Row]:
    """The best few to confirm, then ever further down: near neighbours tend to fail together."""
    ranks = [step**2 for step in range(count)]
    return [ranked[rank] for rank in ranks if rank < len(ranked)]
