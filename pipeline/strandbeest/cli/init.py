"""strandbeest init"""

from pathlib import Path
from typing import Annotated

import typer

from strandbeest.cli.common import AsJson, Settings, design_from, print_json


def init(
    file: Annotated[
        Path, typer.Argument(metavar="[DESIGN.toml]", help="The file to write.")
    ] = Path("design.toml"),
    settings: Settings = None,
    as_json: AsJson = False,
) -> None:
    """Write a commented design file to start from."""
    from strandbeest.design.write import write_starter

    write_starter(design_from(None, settings), file)
    if as_json:
        print_json({"file": str(file)})
    else:
        print(f"Wrote {file}. Edit it, then run: strandbeest build {file}")
