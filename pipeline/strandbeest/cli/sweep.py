"""strandbeest sweep"""

from collections import Counter
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from strandbeest.cli.inputs import terrain_from
from strandbeest.cli.options import (
    DEFAULT_GRID,
    AsJson,
    DesignPath,
    Grid,
    Jobs,
    Relief,
    Scheduler,
    Seed,
    Settings,
    Size,
    TerrainSource,
)
from strandbeest.cli.outputs import PLOT_ENDINGS, Outputs
from strandbeest.cli.parse import parse_changes, parse_vary
from strandbeest.cli.printing import print_json
from strandbeest.cli.progress import shown_progress
from strandbeest.errors import InputError

if TYPE_CHECKING:
    from strandbeest.search.sweep.designs import Designs

Vary = Annotated[
    list[str] | None,
    typer.Option(metavar="KEY=VALUES", help="LOW:HIGH:COUNT or A,B,C. Repeat it."),
]
Samples = Annotated[
    int | None,
    typer.Option(metavar="N", help="Draw N designs from KEY=LOW:HIGH instead."),
]
DesignTable = Annotated[
    Path | None,
    typer.Option(metavar="FILE.csv", help="Or a table: a key a column."),
]
Measure = Annotated[Literal["path", "walk", "build"], typer.Option(case_sensitive=False)]
OutTable = Annotated[Path, typer.Option(metavar="FILE", help="A .csv or .parquet file.")]
Plot = Annotated[Path | None, typer.Option(metavar="FILE.png", help="Plot one or two keys.")]
Figure = Annotated[str | None, typer.Option(metavar="NAME", help="The column to plot.")]
Band = Annotated[float, typer.Option(metavar="MM", help="For paths: the stance band.")]
Seconds = Annotated[float, typer.Option(metavar="S", help="For walks: how long.")]
Step = Annotated[float | None, typer.Option(metavar="S", help="For walks: the time step.")]


def sweep(
    design: DesignPath = None,
    settings: Settings = None,
    vary: Vary = None,
    samples: Samples = None,
    designs: DesignTable = None,
    measure: Measure = "path",
    out: OutTable = Path("sweep.csv"),
    plot: Plot = None,
    figure: Figure = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    band: Band = 1.0,
    seconds: Seconds = 10.0,
    step: Step = None,
    terrain: TerrainSource = None,
    size: Size = None,
    relief: Relief = None,
    grid: Grid = DEFAULT_GRID,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Measure many designs. If it is cut short, the same command resumes."""
    from strandbeest.design.load import read_design
    from strandbeest.search.sweep.design_table import read_table
    from strandbeest.search.sweep.sweep import sweep_to_file

    if designs and (vary or samples is not None):
        raise InputError("Give --designs or --vary, not both.")
    if figure is not None and not plot:
        raise InputError("--figure chooses what to plot: give --plot too.")
    outputs = Outputs("sweep", inputs=[designs, terrain])
    outputs.check("--out", out, endings=[".csv", ".parquet"])
    outputs.check("--plot", plot, endings=PLOT_ENDINGS)
    base = read_design(design, changes=parse_changes(settings or []))
    rows = read_table(designs) if designs else parse_vary(vary or [], samples=samples, seed=seed)
    if plot:
        figure = _figure_to_plot(rows, measure=measure, asked=figure)

    with shown_progress() as progress:
        ground = terrain_from(terrain, size_mm=size, relief_mm=relief, grid=grid, seed=seed)
        statuses = sweep_to_file(
            rows,
            base=base,
            measure=measure,
            out=out,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
            band_mm=band,
            seconds=seconds,
            step_s=step,
            terrain=ground,
        )
    if plot and figure:
        from strandbeest.search.sweep.plot import plot_sweep

        plot_sweep(table_path=out, keys=rows.keys, figure=figure, picture=plot)

    were_built = measure == "build"
    if as_json:
        summary = {
            "designs": rows.count,
            "statuses": statuses,
            "out": str(out),
            "collisions_checked": were_built,
        }
        print_json(summary)
    else:
        _print_summary(rows, statuses, out, were_built=were_built)


def _figure_to_plot(rows: "Designs", measure: str, asked: str | None) -> str:
    """It raises, before any work, if the plot could not be drawn."""
    from strandbeest.search.sweep.plot import USUAL_FIGURE, check_plot

    figure = asked or USUAL_FIGURE[measure]
    measuring = import_module(f"strandbeest.search.sweep.measures.{measure}")
    check_plot(rows, figure=figure, figures=list(measuring.FIGURES))
    return figure


def _print_summary(rows: "Designs", statuses: Counter[str], out: Path, were_built: bool) -> None:
    from strandbeest.search.sweep.kits import kits_folder

    tally = ", ".join(f"{count:,} {status}" for status, count in statuses.most_common())
    print(f"Wrote {rows.count:,} designs to {out}: {tally}.")
    if were_built:
        print(f"The kits are in {kits_folder(out)}, numbered by row.")
    else:
        print("Only build, or --measure build, makes every check of a design.")
