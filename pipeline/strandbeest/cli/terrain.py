"""strandbeest terrain"""

from pathlib import Path
from typing import Annotated

import typer

from strandbeest.cli.options import DEFAULT_GRID, TERRAIN_HELP, AsJson, Grid, Relief, Seed, Size
from strandbeest.cli.outputs import PLOT_ENDINGS, Outputs
from strandbeest.cli.printing import print_json
from strandbeest.files.file import OutputFile
from strandbeest.units import MM_PER_M

_MM_PLACES = 6
"""Enough to drop the rounding error of converting from metres."""

Source = Annotated[str, typer.Argument(metavar="FILE", help=TERRAIN_HELP)]
OutGrid = Annotated[
    Path | None,
    typer.Option(metavar="GRID.csv", help="Write the heights, in mm."),
]
Plot = Annotated[Path | None, typer.Option(metavar="FILE.png", help="Draw a map.")]


def terrain(
    source: Source,
    size: Size = None,
    relief: Relief = None,
    grid: Grid = DEFAULT_GRID,
    seed: Seed = 0,
    out: OutGrid = None,
    plot: Plot = None,
    as_json: AsJson = False,
) -> None:
    """Turn a terrain file, or generated ground, into a grid of heights."""
    from strandbeest.sim.terrain.load import load_terrain

    outputs = Outputs("terrain", inputs=[source])
    outputs.check("--out", out, endings=[".csv"])
    outputs.check("--plot", plot, endings=PLOT_ENDINGS)
    ground = load_terrain(source, size_mm=size, relief_mm=relief, grid=grid, seed=seed)
    if out:
        OutputFile(out, command="terrain").write(ground.csv())
    if plot:
        from strandbeest.report.plots import save_plot, terrain_plot

        save_plot(terrain_plot(ground), OutputFile(plot, command="terrain"))

    x_mm = _in_mm(ground.size_x)
    y_mm = _in_mm(ground.size_y)
    relief_mm = _in_mm(ground.relief)
    if as_json:
        print_json({"grid": grid, "size_x_mm": x_mm, "size_y_mm": y_mm, "relief_mm": relief_mm})
    else:
        area = f"{x_mm:.0f} × {y_mm:.0f} mm"
        print(f"{grid} × {grid} heights over {area}, with {relief_mm:.1f} mm of relief.")


def _in_mm(metres: float) -> float:
    return round(metres * MM_PER_M, _MM_PLACES)
