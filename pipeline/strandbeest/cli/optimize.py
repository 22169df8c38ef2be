"""strandbeest optimize"""

from pathlib import Path
from typing import Annotated

import typer

from strandbeest.cli import common
from strandbeest.cli.common import AsJson, DesignPath, Jobs, Scheduler, Seed, Settings


def optimize(
    design: DesignPath = None,
    settings: Settings = None,
    maximize: Annotated[
        list[str] | None, typer.Option(metavar="FIGURE", help="Such as height_mm. Repeat it.")
    ] = None,
    minimize: Annotated[
        list[str] | None, typer.Option(metavar="FIGURE", help="Such as bob_mm. Repeat it.")
    ] = None,
    require: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LIMIT", help='"bob_mm<=0.4", or "bob_mm<=0.5x" for half the start\'s.'
        ),
    ] = None,
    fit: Annotated[
        Path | None, typer.Option(metavar="POINTS.csv", help="A foot path to follow: x, y in mm.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the files go.")] = Path(
        "optimized"
    ),
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Search the lengths for a better leg that still builds. With no goals, one that is better all round."""
    from strandbeest.search.optimize import optimize
    from strandbeest.search.optimize.points import read_points

    checked, points = common.design_from(design, settings), read_points(fit) if fit else None
    with common.shown_progress() as progress:
        summary = optimize.optimize(
            checked,
            out,
            maximize=maximize or (),
            minimize=minimize or (),
            require=require or (),
            fit_mm=points,
            seed=seed,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
        )
    if as_json:
        common.print_json(summary)
        return
    print(
        f"\n{out / 'best.toml'} builds. From the start to the best, with walking simulated for 10 s in MuJoCo:"
    )
    start = summary["start"]
    common.print_rows(
        {
            f"  {name}": f"{start[name]:8.4g} to {value:.4g}"
            for name, value in summary["best"].items()
        }
    )
    print(
        f"The trade-offs are in {out / 'front.csv'} and front.png. legs.png shows both legs, and viewer.html the walk."
    )
