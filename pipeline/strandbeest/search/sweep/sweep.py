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
from typing import Any

import numpy as np
import pyarrow as pa

from strandbeest.arguments import checked_types
from strandbeest.design.choices import CHOICES, LINKAGE, Shelf
from strandbeest.design.design import Design
from strandbeest.design.load import change_design, load_design
from strandbeest.design.write import design_values, identity
from strandbeest.errors import Argument, ArgumentError, InputError, suggest
from strandbeest.files.file import OutputFile
from strandbeest.files.fingerprint import fingerprint
from strandbeest.linkage.path import check_band
from strandbeest.progress import Progress, silent
from strandbeest.search.sweep.designs import Columns, Designs
from strandbeest.search.sweep.job import Job, Measured
from strandbeest.search.sweep.kits import Kits
from strandbeest.search.workers.store import Chunks, chunks_for
from strandbeest.search.workers.workers import Workers
from strandbeest.sim.terrain.grid import Terrain

CHUNK_ROWS = {"path": 32_768, "walk": 8, "build": 1}
"""Fixed, so that the chunks on disk suit any number of workers."""
MOST_DESIGNS = {"walk": 1_000_000, "build": 10_000}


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
    """An array for each column, with NaN where a design has no figure. It takes the options of `sweep_to_file`.

    With `out` the table is written too, and the sweep resumes if it was cut short.
    """
    job = Job(
        base or load_design(), _shelf(designs), measure.lower(), band_mm, seconds, step_s, terrain
    )
    with (
        tempfile.TemporaryDirectory() as scratch,
        _swept(
            designs, job, Path(out or f"{scratch}/sweep.csv"), Workers(jobs, scheduler), progress
        ) as (
            chunks,
            count,
        ),
    ):
        if out:
            chunks.write(count, OutputFile(Path(out), "sweep"))
        table = pa.concat_tables(chunks.tables(count))
        return {name: np.array(_plain(table[name]).to_numpy()) for name in table.column_names}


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
    """Write CSV or Parquet in flat memory, and count the rows of each status.

    The options are `jobs`, `scheduler` and `progress`; for paths `band_mm`; for walks `seconds`, `step_s`, `terrain`.
    """
    statuses: Counter[str] = Counter()
    job = Job(
        base or load_design(), _shelf(designs), measure.lower(), band_mm, seconds, step_s, terrain
    )
    with _swept(designs, job, Path(out), Workers(jobs, scheduler), progress) as (chunks, count):
        chunks.write(count, OutputFile(Path(out), "sweep"))
        for table in chunks.tables(count):
            (status,) = table["status"].chunks
            statuses.update(
                dict(
                    zip(
                        status.dictionary.to_pylist(),
                        np.bincount(status.indices).tolist(),
                        strict=False,
                    )
                )
            )
    return +statuses


@contextmanager
def _swept(
    designs: Designs, job: Job, out: Path, workers: Workers, progress: Progress
) -> Iterator[tuple[Chunks, int]]:
    _check(job, designs, out)
    size = CHUNK_ROWS[job.measure]
    count, stage = math.ceil(designs.count / size), f"Measuring {designs.count:,} designs"
    wanted = _fingerprint(job, designs)
    OutputFile(out, "sweep").require_free()
    kits = Kits(
        out,
        wanted,
        [*job.base.sources, *(each.own_path for each in job.shelf.values() if each.own_path)],
    )
    if job.measure == "build":
        kits.require_free(designs.count)
    with workers, chunks_for(out, wanted) as chunks:
        done = {index for index in range(count) if chunks.has(index)}
        if done:
            stage = f"Resuming, with {min(len(done) * size, designs.count):,} of {designs.count:,} designs done"
        progress(stage, len(done) / count)
        if workers.share_imports:
            _measurer(job)  # once, for them all
        tasks = (
            (index, columns)
            for index, columns in enumerate(designs.chunks(size))
            if index not in done
        )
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
    """What a worker runs."""
    measured = _measurer(job).measure(job, columns)
    return Measured(
        pa.table(
            columns | dict(zip(measured.table.column_names, measured.table.columns, strict=True))
        ),
        measured.kits,
    )


def _measurer(job: Job) -> Any:
    return import_module(f"strandbeest.search.sweep.measures.{job.measure}")


def _shelf(designs: Designs) -> Shelf:
    """Files are read here, since workers may not see them. A row that names a missing one is invalid."""
    shelf = {}
    for choice in CHOICES:
        for name in map(str, np.unique(designs.choices.get(choice.key, []))):
            try:
                shelf[choice.key, name] = choice.find(name, Path())
            except InputError:
                if choice is LINKAGE:  # without it, the keys cannot be checked
                    raise
    return shelf


def _with_each_linkage(job: Job) -> list[Design]:
    names = [name for key, name in job.shelf if key == LINKAGE.key]
    return [change_design(job.base, {LINKAGE.key: name}, job.shelf) for name in names] or [job.base]


def _check(job: Job, designs: Designs, out: Path) -> None:
    if job.measure not in CHUNK_ROWS:
        raise ArgumentError.of(
            "measure", job.measure, f"is not available. {suggest(job.measure, CHUNK_ROWS)}"
        )
    if designs.count > MOST_DESIGNS.get(job.measure, designs.count):
        raise InputError(
            f"That is {designs.count:,} designs, over the limit of {MOST_DESIGNS[job.measure]:,} for {job.measure}."
        )
    if out.suffix.lower() not in (".csv", ".parquet"):
        raise ArgumentError.of("out", out, "the name should end in .csv or .parquet.")
    known = {key: None for base in _with_each_linkage(job) for key in _keys(design_values(base))}
    known |= {
        f"joints.default.{key.rpartition('.')[2]}": None
        for key in known
        if key.startswith("joints.")
    }
    for key in designs.keys:
        if key not in known:
            near = [each for each in known if each.rpartition(".")[0] == key.rpartition(".")[0]]
            raise InputError(
                f"{key} is not a key of the design file. {suggest(key, near or known)}"
            )
    check_band(job.band_mm)
    if job.measure == "walk":
        from strandbeest.sim.engines.reduced.engine import ReducedEngine
        from strandbeest.sim.simulate import check_seconds

        check_seconds(job.seconds)
        ReducedEngine.checked_step(job.step_s)
    elif job.terrain or job.step_s or job.seconds != Job.seconds:
        raise InputError(
            "A terrain, a duration and a time step belong to ", Argument("measure", "walk"), "."
        )


def _keys(values: dict[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in values.items():
        yield from _keys(value, f"{prefix}{key}.") if isinstance(value, dict) else [prefix + key]


def _fingerprint(job: Job, designs: Designs) -> str:
    texts = [(name, each.text) for name, each in job.shelf.items()]
    ground = job.terrain and job.terrain.digest
    options = [job.measure, job.band_mm, job.seconds, job.step_s, ground]
    # A value that the base leaves to its default follows the keys that vary, so that counts too.
    given = job.base.file.model_dump_json()
    return fingerprint(designs.digest, identity(job.base), given, repr([texts, options]))


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_boolean(column.type):
        return column.fill_null(False)
    return column.cast(pa.string()) if pa.types.is_dictionary(column.type) else column
