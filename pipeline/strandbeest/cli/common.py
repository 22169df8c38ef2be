"""The options and the printing that all commands share."""

import json
import signal
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from strandbeest.errors import InputError
from strandbeest.files.file import OutputFile
from strandbeest.progress import Progress

if TYPE_CHECKING:
    from strandbeest.design.design import Design
    from strandbeest.sim.terrain.grid import Terrain

PLOTS = ".png .svg .pdf"
TERRAIN_HELP = (
    "An STL, OBJ, PNG, GeoTIFF, ESRI .asc or CSV file; or slope, steps, bumps or craters."
)

DesignPath = Annotated[
    Path | None,
    typer.Argument(
        metavar="[DESIGN.toml]", help="Without one, the default walker.", show_default=False
    ),
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a key, as in --set lengths.m=14."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
Engine = Annotated[str, typer.Option(metavar="NAME", help="mujoco, pybullet or reduced.")]
TerrainSource = Annotated[str | None, typer.Option("--terrain", metavar="FILE", help=TERRAIN_HELP)]
Size = Annotated[
    float | None,
    typer.Option(metavar="MM", help="The terrain's longer side. By default 4000, or an STL's."),
]
Relief = Annotated[
    float | None,
    typer.Option(
        metavar="MM", help="From its lowest point to its highest. By default the file's, or 20."
    ),
]
Grid = Annotated[int, typer.Option(metavar="N", help="The terrain has N × N heights.")]
Jobs = Annotated[
    int | None, typer.Option(metavar="N", help="Workers. By default, one for each core.")
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same result.")]


def design_from(path: Path | None, settings: list[str] | None) -> "Design":
    from strandbeest.cli.parse import parse_changes
    from strandbeest.design.load import load_design

    return load_design(path, parse_changes(settings or []))


def terrain_from(
    source: str | None, size: float | None, relief: float | None, grid: int, seed: int
) -> "Terrain | None":
    if source is None:
        if (size, relief, grid) != (None, None, 200):
            raise InputError("--size, --relief and --grid describe a terrain: give --terrain too.")
        return None
    from strandbeest.sim.terrain.load import load_terrain

    return load_terrain(source, size, relief, grid, seed)


def check_outputs(
    command: str, outputs: Mapping[str, tuple[Path | None, str]], *inputs: str | Path | None
) -> None:
    """Before any work. `outputs` gives each option's path and the endings that it may have."""
    read = tuple(Path(each) for each in inputs if each)
    for option, (path, endings) in outputs.items():
        if path is None:
            continue
        if path.suffix.lower() not in endings.split():
            raise InputError(
                f"{option} {path}: the name should end in {' or '.join(endings.split())}."
            )
        OutputFile(path, command, read).require_free()


def print_json(value: Mapping[str, Any]) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def print_rows(rows: Mapping[str, object]) -> None:
    width = max(map(len, rows))
    for name, value in rows.items():
        print(f"{name:<{width}}  {value}")


@contextmanager
def _interrupts_remembered() -> Iterator[list[int]]:
    """CadQuery's imports can swallow a Ctrl-C or turn it into another error, so a list of them is kept."""
    caught: list[int] = []

    def interrupt(number: int, frame: object) -> None:
        caught.append(number)
        raise KeyboardInterrupt

    usual = signal.getsignal(signal.SIGINT)
    signal.signal(signal.SIGINT, interrupt if usual is signal.default_int_handler else usual)
    try:
        yield caught
    finally:
        signal.signal(signal.SIGINT, usual)
        if caught:
            raise KeyboardInterrupt


@contextmanager
def shown_progress() -> Iterator[Progress]:
    """A line for each stage on standard error. The time left is a bar on a terminal, and else a line now and then."""
    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True)
    columns = (bars.BarColumn(), bars.TaskProgressColumn(), bars.TimeRemainingColumn())
    # With no thread of its own to refresh it, it is safe to fork workers under.
    with (
        _interrupts_remembered() as interrupts,
        bars.Progress(
            *columns,
            console=console,
            transient=True,
            auto_refresh=False,
            disable=not sys.stderr.isatty(),
        ) as bar,
    ):
        task = bar.add_task("", total=1)
        current, said_at = "", 0.0

        def show(stage: str, done: float) -> None:
            nonlocal current, said_at
            if interrupts:
                raise KeyboardInterrupt
            if stage != current:
                current, said_at = stage, time.monotonic()
                console.print(stage, markup=False, highlight=False, soft_wrap=True)
                bar.reset(task, completed=done)  # type: ignore[arg-type]
            bar.update(task, completed=done, refresh=True)
            if (
                bar.disable
                and time.monotonic() - said_at > 5
                and (left := bar.tasks[0].time_remaining)
            ):
                said_at = time.monotonic()
                console.print(f"  {done:.0%}, about {left:.0f} s left", highlight=False)

        yield show
