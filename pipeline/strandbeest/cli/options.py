"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_GRID = 200
"""Heights along each side of a terrain, as in `load_terrain`."""
TERRAIN_HELP = (
    "An STL, OBJ, PNG, GeoTIFF, ESRI .asc or CSV file; or slope, steps, bumps or craters."
)

DesignPath = Annotated[
    Path | None,
    typer.Argument(
        metavar="[DESIGN.toml]",
        help="Without one, the default walker.",
        show_default=False,
    ),
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a key, as in --set lengths.m=14."),
]
OutFolder = Annotated[Path, typer.Option(metavar="DIR", help="Where the files go.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
Engine = Annotated[str, typer.Option(metavar="NAME", help="mujoco, pybullet or reduced.")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same result.")]

TerrainSource = Annotated[
    str | None,
    typer.Option("--terrain", metavar="FILE", help=TERRAIN_HELP),
]
Size = Annotated[
    float | None,
    typer.Option(metavar="MM", help="The terrain's longer side. By default 4000, or an STL's."),
]
Relief = Annotated[
    float | None,
    typer.Option(
        metavar="MM",
        help="From its lowest point to its highest. By default the file's, or 20.",
    ),
]
Grid = Annotated[int, typer.Option(metavar="N", help="The terrain has N × N heights.")]

Jobs = Annotated[
    int | None,
    typer.Option(metavar="N", help="Workers. By default, one for each core."),
]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Run on this Dask cluster."),
]
