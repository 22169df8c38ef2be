"""Refusing a wrong sweep before any design is measured."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from strandbeest.design.choices import LINKAGE
from strandbeest.design.design import Design
from strandbeest.design.load import change_design
from strandbeest.design.write import design_values
from strandbeest.errors import Argument, ArgumentError, InputError, suggest
from strandbeest.linkage.path import check_band
from strandbeest.search.sweep.designs import Designs
from strandbeest.search.sweep.job import CHUNK_ROWS, Job

_MOST_DESIGNS = {"walk": 1_000_000, "build": 10_000}
"""For the slow measures. Paths have only the limit of `Designs` itself."""


def check_sweep(job: Job, designs: Designs, out: Path) -> None:
    if job.measure not in CHUNK_ROWS:
        choices = suggest(job.measure, CHUNK_ROWS)
        raise ArgumentError.of("measure", job.measure, f"is not available. {choices}")
    limit = _MOST_DESIGNS.get(job.measure)
    if limit is not None and designs.count > limit:
        raise InputError(
            f"That is {designs.count:,} designs, over the limit of {limit:,} for {job.measure}."
        )
    if out.suffix.lower() not in (".csv", ".parquet"):
        raise ArgumentError.of("out", out, "the name should end in .csv or .parquet.")
    _check_keys(job, designs)
    _check_options(job)


def _check_keys(job: Job, designs: Designs) -> None:
    known = _known_keys(job)
    for key in designs.keys:
        if key in known:
            continue
        neighbours = [each for each in known if _table_of(each) == _table_of(key)]
        choices = suggest(key, neighbours or known)
        raise InputError(f"{key} is not a key of the design file. {choices}")


def _check_options(job: Job) -> None:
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


def _known_keys(job: Job) -> list[str]:
    """Those that the design file has with any of the sweep's linkages."""
    keys: list[str] = []
    for base in _with_each_linkage(job):
        keys += _dotted_keys(design_values(base))
    joint_settings = [key.rpartition(".")[2] for key in keys if key.startswith("joints.")]
    keys += [f"joints.default.{setting}" for setting in joint_settings]
    return list(dict.fromkeys(keys))


def _with_each_linkage(job: Job) -> list[Design]:
    names = [name for key, name in job.shelf if key == LINKAGE.key]
    if not names:
        return [job.base]
    return [change_design(job.base, {LINKAGE.key: name}, job.shelf) for name in names]


def _dotted_keys(values: dict[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _dotted_keys(value, prefix=f"{prefix}{key}.")
        else:
            yield prefix + key


def _table_of(key: str) -> str:
    return key.rpartition(".")[0]
