"""A sweep: measure many designs, and lose nothing if it is cut short."""

import math
import os
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType

import numpy as np
import pyarrow as pa

from strandbeest.arguments import checked_types
from strandbeest.design.choices import CHOICES, LINKAGE, Shelf
from strandbeest.design.design import Design
from strandbeest.design.load import load_design
from strandbeest.design.write import identity
from strandbeest.errors import InputError
from strandbeest.files.file import OutputFile
from strandbeest.files.fingerprint import fingerprint
from strandbeest.progress import Progress, silent
from strandbeest.search.sweep.check import check_sweep
from strandbeest.search.sweep.designs import Columns, Designs
from strandbeest.search.sweep.job import CHUNK_ROWS, Job, Measured
from strandbeest.search.sweep.kits import Kits
from strandbeest.search.workers.store import Chunks, chunks_for
from strandbeest.search.workers.workers import Workers
from strandbeest.sim.terrain.grid import Terrain


@checked_types
def sweep(
    designs: Designs,
    base: Design | None = None,
    measure: str = "path",
    *,
    out: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
    band_mm: float = 1.0,
    seconds: float = 10.0,
    step_s: float | None = None,
    terrain: Terrain | None = None,
) -> dict[str, np.ndarray]:
    """Measure many designs, and return the table as arrays.

    Args:
        designs: From `grid`, `sample` or `table`.
        base: The design that gives every key that does not vary. With None, the default walker.
        measure: `"path"`, `"walk"` or `"build"`. Only a build checks for collisions.
        out: A .csv or .parquet file to write too. With it, a sweep that was cut short resumes,
            and a build's kits are kept beside it.
        jobs: How many workers. By default, one for each core.
        scheduler: The address of a Dask cluster to run on.
        progress: Told the stage and the share of it that is done.
        band_mm: For paths: how near its lowest point the foot counts as on the ground.
        seconds: For walks: how long each lasts.
        step_s: For walks: the time step. By default, 2.5 ms.
        terrain: For walks: the ground. By default it is flat.

    Returns:
        An array for each column: the varied keys, `status`, `reason` and the figures. Where a
        design has no figure there is NaN, or False for `upright`.

    Raises:
        InputError: A key or an option is wrong, there are too many designs, or a file is in the
            way. A design that fails raises nothing: its row says why.
        SetupError: The `cluster` extra is missing, or a worker has other versions installed.
        CheckError: Workers keep dying, or the cluster has none.
    """
    job = Job(
        base=base or load_design(),
        shelf=_shelf(designs),
        measure=measure.lower(),
        band_mm=band_mm,
        seconds=seconds,
        step_s=step_s,
        terrain=terrain,
    )
    workers = Workers(jobs, scheduler)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(out) if out else Path(scratch, "sweep.csv")
        with _swept(designs, job, path, workers, progress) as (chunks, count):
            if out:
                chunks.write(count, OutputFile(path, "sweep"))
            table = pa.concat_tables(chunks.tables(count))
            return {name: _as_array(table[name]) for name in table.column_names}


@checked_types
def sweep_to_file(
    designs: Designs,
    base: Design | None,
    measure: str,
    out: str | os.PathLike[str],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
    band_mm: float = 1.0,
    seconds: float = 10.0,
    step_s: float | None = None,
    terrain: Terrain | None = None,
) -> Counter[str]:
    """Measure many designs into a file, in flat memory. A sweep that was cut short resumes.

    Args:
        designs: From `grid`, `sample` or `table`.
        base: The design that gives every key that does not vary. With None, the default walker.
        measure: `"path"`, `"walk"` or `"build"`. Only a build checks for collisions.
        out: The .csv or .parquet file. A build's kits go into a folder beside it.
        jobs: How many workers. By default, one for each core.
        scheduler: The address of a Dask cluster to run on.
        progress: Told the stage and the share of it that is done.
        band_mm: For paths: how near its lowest point the foot counts as on the ground.
        seconds: For walks: how long each lasts.
        step_s: For walks: the time step. By default, 2.5 ms.
        terrain: For walks: the ground. By default it is flat.

    Returns:
        How many rows have each status.

    Raises:
        InputError: A key or an option is wrong, there are too many designs, or a file is in the
            way. A design that fails raises nothing: its row says why.
        SetupError: The `cluster` extra is missing, or a worker has other versions installed.
        CheckError: Workers keep dying, or the cluster has none.
    """
    job = Job(
        base=base or load_design(),
        shelf=_shelf(designs),
        measure=measure.lower(),
        band_mm=band_mm,
        seconds=seconds,
        step_s=step_s,
        terrain=terrain,
    )
    workers = Workers(jobs, scheduler)
    path = Path(out)
    with _swept(designs, job, path, workers, progress) as (chunks, count):
        chunks.write(count, OutputFile(path, "sweep"))
        return _count_statuses(chunks.tables(count))


@contextmanager
def _swept(
    designs: Designs, job: Job, out: Path, workers: Workers, progress: Progress
) -> Iterator[tuple[Chunks, int]]:
    """Measure what is not yet on disk. Gives the chunks and their number."""
    check_sweep(job, designs, out)
    wanted = _fingerprint(job, designs)
    OutputFile(out, "sweep").require_free()
    kits = Kits(table=out, fingerprint=wanted, inputs=_input_files(job))
    if job.measure == "build":
        kits.require_free(designs.count)
    size = CHUNK_ROWS[job.measure]
    count = math.ceil(designs.count / size)
    with workers, chunks_for(out, wanted) as chunks:
        done = {index for index in range(count) if chunks.has(index)}
        stage = _stage(designs, rows_done=min(len(done) * size, designs.count))
        progress(stage, len(done) / count)
        if workers.share_imports:
            _measurer(job)  # once, for them all
        numbered = enumerate(designs.chunks(size))
        tasks = ((index, columns) for index, columns in numbered if index not in done)
        for index, measured in workers.run(partial(measure_chunk, job), tasks):
            for row, kit in measured.kits.items():
                kits.write(index * size + row, kit)
            chunks.add(index, measured.table)
            done.add(index)
            progress(stage, len(done) / count)
        if job.measure == "build":
            kits.clear_earlier()
        yield chunks, count


def measure_chunk(job: Job, columns: Columns) -> Measured:
    """What a worker runs. The table starts with the keys that vary."""
    measured = _measurer(job).measure(job, columns)
    found = {name: measured.table[name] for name in measured.table.column_names}
    return Measured(table=pa.table(columns | found), kits=measured.kits)


def _measurer(job: Job) -> ModuleType:
    return import_module(f"strandbeest.search.sweep.measures.{job.measure}")


def _stage(designs: Designs, rows_done: int) -> str:
    if rows_done:
        return f"Resuming, with {rows_done:,} of {designs.count:,} designs done"
    return f"Measuring {designs.count:,} designs"


def _shelf(designs: Designs) -> Shelf:
    """The files that the rows name, read here since workers may not see them.

    A row that names a missing one is invalid.
    """
    shelf = {}
    for choice in CHOICES:
        names = np.unique(designs.choices.get(choice.key, []))
        for name in map(str, names):
            try:
                shelf[choice.key, name] = choice.find(name, Path())
            except InputError:
                if choice is LINKAGE:  # without it, the keys cannot be checked
                    raise
    return shelf


def _input_files(job: Job) -> list[Path]:
    named_by_rows = [each.own_path for each in job.shelf.values() if each.own_path]
    return [*job.base.sources, *named_by_rows]


def _fingerprint(job: Job, designs: Designs) -> str:
    texts = [(name, each.text) for name, each in job.shelf.items()]
    ground = job.terrain.digest if job.terrain else None
    options = [job.measure, job.band_mm, job.seconds, job.step_s, ground]
    # A value that the base leaves to its default follows the keys that vary, so that counts too.
    given = job.base.file.model_dump_json()
    return fingerprint(designs.digest, identity(job.base), given, repr([texts, options]))


def _count_statuses(tables: Iterator[pa.Table]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for table in tables:
        (status,) = table["status"].chunks
        names = status.dictionary.to_pylist()
        for code, rows in enumerate(np.bincount(status.indices).tolist()):
            counts[names[code]] += rows
    return +counts  # without the statuses that no row has


def _as_array(column: pa.ChunkedArray) -> np.ndarray:
    if pa.types.is_boolean(column.type):
        column = column.fill_null(False)
    elif pa.types.is_dictionary(column.type):
        column = column.cast(pa.string())
    return np.array(column.to_numpy())
