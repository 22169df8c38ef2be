"""strandbeest sweep"""

from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from strandbeest.cli import common
from strandbeest.cli.common import (
    AsJson,
    DesignPath,
    Grid,
    Relief,
    Seed,
    Settings,
    Size,
    TerrainSource,
)
from strandbeest.errors import InputError


def sweep(
    design: DesignPath = None,
    settings: Settings = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUES", help="LOW:HIGH:COUNT or A,B,C. Repeat it."),
    ] = None,
    samples: Annotated[
        int | None, typer.Option(metavar="N", help="Draw N designs from KEY=LOW:HIGH instead.")
    ] = None,
    designs: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Or a table: a key a column.")
    ] = None,
    measure: Annotated[
        Literal["path", "walk", "build"], typer.Option(case_sensitive=False)
    ] = "path",
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .csv or .parquet file.")] = Path(
        "sweep.csv"
    ),
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE.png", help="Plot one or two keys.")
    ] = None,
    figure: Annotated[str | None, typer.Option(metavar="NAME", help="The column to plot.")] = None,
    jobs: common.Jobs = None,
    scheduler: common.Scheduler = None,
    band: Annotated[float, typer.Option(metavar="MM", help="For paths: the stance band.")] = 1.0,
    seconds: Annotated[float, typer.Option(metavar="S", help="For walks: how long.")] = 10.0,
    step: Annotated[
        float | None, typer.Option(metavar="S", help="For walks: the time step.")
    ] = None,
    terrain: TerrainSource = None,
    size: Size = None,
    relief: Relief = None,
    grid: Grid = 200,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Measure many designs. If it is cut short, the same command resumes."""
    from strandbeest.cli.parse import parse_changes, parse_vary
    from strandbeest.design.load import read_design
    from strandbeest.search.sweep.design_table import read_table
    from strandbeest.search.sweep.kits import kits_folder
    from strandbeest.search.sweep.sweep import sweep_to_file

    if designs and (vary or samples is not None):
        raise InputError("Give --designs or --vary, not both.")
    if figure is not None and not plot:
        raise InputError("--figure chooses what to plot: give --plot too.")
    common.check_outputs(
        "sweep", {"--out": (out, ".csv .parquet"), "--plot": (plot, common.PLOTS)}, designs, terrain
    )
    base = read_design(design, parse_changes(settings or []))
    rows = read_table(designs) if designs else parse_vary(vary or [], samples, seed)
    if plot:
        from strandbeest.search.sweep.plot import USUAL_FIGURE, check_plot, plot_sweep

        figure = figure or USUAL_FIGURE[measure]
        check_plot(
            rows,
            figure,
            list(import_module(f"strandbeest.search.sweep.measures.{measure}").FIGURES),
        )
    options: dict[str, Any] = {
        "jobs": jobs,
        "scheduler": scheduler,
        "band_mm": band,
        "seconds": seconds,
        "step_s": step,
    }
    with common.shown_progress() as progress:
        ground = common.terrain_from(terrain, size, relief, grid, seed)
        statuses = sweep_to_file(
            rows, base, measure, out, terrain=ground, progress=progress, **options
        )
    if plot and figure:
        plot_sweep(out, rows.keys, figure, plot)
    if as_json:
        common.print_json(
            {
                "designs": rows.count,
                "statuses": statuses,
                "out": str(out),
                "collisions_checked": measure == "build",
            }
        )
        return
    print(
        f"Wrote {rows.count:,} designs to {out}: {', '.join(f'{n:,} {name}' for name, n in statuses.most_common())}."
    )
    if measure == "build":
        print(f"The kits are in {kits_folder(out)}, numbered by row.")
    else:
        print(
            "Collisions were not checked: only build, or --measure build, shows that a design can be made."
        )
