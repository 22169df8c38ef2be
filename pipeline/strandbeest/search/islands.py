"""CMA-ES on independent islands, run in rounds on the sweeps' workers and resumable after each."""

import tempfile
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from strandbeest.errors import ArgumentError
from strandbeest.files.folder import OutputFolder
from strandbeest.search.workers.store import Chunks, chunks_for
from strandbeest.search.workers.workers import Workers

Row = dict[str, Any]
"""One trial: its `point`, its `cost`, and whatever else was measured."""


@dataclass
class Island:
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
    island: Island
    earlier_costs: list[float]
    generations: int


class Rounds:
    """Each island's share of a round is one chunk on disk. A search that is run again finds them, in the same order."""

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
        numbered = dict(enumerate(islands, self._next))
        self._next += len(islands)
        tasks = [
            (
                index,
                Task(
                    Island(i.seed, i.centre, i.spread, i.population, i.weights),
                    [r["cost"] for r in i.rows],
                    generations,
                ),
            )
            for index, i in numbered.items()
            if not self._chunks.has(index)
        ]
        progress(1 - len(tasks) / len(islands))
        for done, (index, table) in enumerate(self._workers.run(function, iter(tasks)), 1):
            self._chunks.add(index, table)
            progress(1 - (len(tasks) - done) / len(islands))
        for index, island in numbered.items():
            island.rows += self._chunks.get(index).to_pylist()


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
    """The earlier costs are replayed to bring the optimiser back to where it was, so no state need be saved."""
    with warnings.catch_warnings(action="ignore"):
        import cma
    island, size, rows = task.island, task.island.population, []
    random = np.random.default_rng(island.seed)
    options = {
        "popsize": size,
        "randn": lambda *shape: random.normal(size=shape),
        "seed": np.nan,
        "verbose": -9,
    }
    strategy = cma.CMAEvolutionStrategy(list(island.centre), island.spread, options)
    for start in range(0, len(task.earlier_costs) + task.generations * size, size):
        asked = strategy.ask()
        if not (costs := task.earlier_costs[start : start + size]):
            rows += [trial(point) | {"point": point.tolist()} for point in asked]
            costs = [row["cost"] for row in rows[-size:]]
        strategy.tell(asked, costs)
    return rows


def spaced(ranked: list[Row], count: int) -> list[Row]:
    """The best few to confirm, and then ever further down, since near neighbours tend to fail a check together."""
    return [ranked[rank**2] for rank in range(count) if rank**2 < len(ranked)]


def checked_seed(seed: int) -> int:
    if seed < 0:
        raise ArgumentError.of("seed", seed, "should be 0 or more.")
    return seed
