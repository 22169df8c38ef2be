"""strandbeest init"""

from pathlib import Path
from typing import Annotated

import typer

from strandbeest.cli.inputs import design_from
from strandbeest.cli.options import AsJson, Settings
from strandbeest.cli.printing import print_json

NewFile = Annotated[Path, typer.Argument(metavar="[DESIGN.toml]", help="The file to write.")]


def init(
    file: NewFile = Path("design.toml"),
    settings: Settings = None,
    as_json: AsJson = False,
) -> None:
    """Write a commented design file to start from."""
    from strandbeest.design.write import write_starter

    design = design_from(path=None, settings=settings)
    write_starter(design, path=file)
    if as_json:
        print_json({"file": str(file)})
    else:
        print(f"Wrote {file}. Edit it, then run: strandbeest build {file}")
