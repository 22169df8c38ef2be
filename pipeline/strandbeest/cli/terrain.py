"""strandbeest terrain"""

from pathlib import Path
from typing import Annotated

import typer

from strandbeest.cli import common
from strandbeest.cli.common import AsJson, Grid, Relief, Seed, Size
from strandbeest.files.file import OutputFile


def terrain(
    source: Annotated[str, typer.Argument(metavar="FILE", help=common.TERRAIN_HELP)],
    size: Size = None,
    relief: Relief = None,
    grid: Grid = 200,
    seed: Seed = 0,
    out: Annotated[
        Path | None, typer.Option(metavar="GRID.csv", help="Write the heights, in mm.")
    ] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE.png", help="Draw a map.")] = None,
    as_json: AsJson = False,
) -> None:
    """Turn a terrain file, or generated ground, into a grid of heights."""
    from strandbeest.sim.terrain.load import load_terrain

    common.check_outputs(
        "terrain", {"--out": (out, ".csv"), "--plot": (plot, common.PLOTS)}, source
    )
    ground = load_terrain(source, size, relief, grid, seed)
    if out:
        OutputFile(out, "terrain").write(ground.csv())
    if plot:
        from strandbeest.report.plots import save_plot, terrain_plot

        save_plot(terrain_plot(ground), OutputFile(plot, "terrain"))
    x, y, height = (
        round(metres * 1000, 6) for metres in (ground.size_x, ground.size_y, ground.relief)
    )
    if as_json:
        common.print_json({"grid": grid, "size_x_mm": x, "size_y_mm": y, "relief_mm": height})
    else:
        print(f"{grid} × {grid} heights over {x:.0f} × {y:.0f} mm, with {height:.1f} mm of relief.")
