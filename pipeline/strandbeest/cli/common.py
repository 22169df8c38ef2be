"""The options and the printing that all commands share."""

import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from strandbeest.output.progress import Progress

if TYPE_CHECKING:
    from strandbeest.design.design import Design

DesignPath = Annotated[
    Path | None, typer.Argument(metavar="[DESIGN.toml]", help="Without one, the default walker.", show_default=False)
]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a key, as in --set lengths.m=14.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]


def design_from(path: Path | None, settings: list[str] | None) -> "Design":
    from strandbeest.design.load import load_design, parse_changes

    return load_design(path, parse_changes(settings or []))


def print_json(value: Mapping[str, Any]) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def print_rows(rows: Mapping[str, object]) -> None:
    width = max(map(len, rows))
    for name, value in rows.items():
        print(f"{name:<{width}}  {value}")


@contextmanager
def shown_progress() -> Iterator[Progress]:
    """A line for each stage on standard error, and on a terminal a bar with the time left."""
    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True)
    columns = (bars.SpinnerColumn(), bars.BarColumn(), bars.TaskProgressColumn(), bars.TimeRemainingColumn())
    stages: list[str] = []
    with bars.Progress(*columns, console=console, transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("", total=1)

        def show(stage: str, done: float) -> None:
            if stage not in stages:
                stages.append(stage)
                console.print(stage, markup=False, highlight=False, soft_wrap=True)
                bar.reset(task)
            bar.update(task, completed=done)

        yield show
