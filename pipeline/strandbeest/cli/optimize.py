"""strandbeest optimize"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from strandbeest.cli.inputs import design_from
from strandbeest.cli.options import AsJson, DesignPath, Jobs, OutFolder, Scheduler, Seed, Settings
from strandbeest.cli.printing import print_json, print_rows
from strandbeest.cli.progress import shown_progress

if TYPE_CHECKING:
    from strandbeest.search.optimize.result import Optimized

Maximize = Annotated[
    list[str] | None,
    typer.Option(metavar="FIGURE", help="Such as height_mm. Repeat it."),
]
Minimize = Annotated[
    list[str] | None,
    typer.Option(metavar="FIGURE", help="Such as bob_mm. Repeat it."),
]
Require = Annotated[
    list[str] | None,
    typer.Option(metavar="LIMIT", help='"bob_mm<=0.4", or "bob_mm<=0.5x" for half the start\'s.'),
]
Fit = Annotated[
    Path | None,
    typer.Option(metavar="POINTS.csv", help="A foot path to follow: x, y in mm."),
]


def optimize(
    design: DesignPath = None,
    settings: Settings = None,
    maximize: Maximize = None,
    minimize: Minimize = None,
    require: Require = None,
    fit: Fit = None,
    out: OutFolder = Path("optimized"),
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Search the lengths for a better leg that still builds. With no goals, one
    that is better all round.
    """
    from strandbeest.search.optimize.optimize import optimize as search_lengths
    from strandbeest.search.optimize.points import read_points

    checked = design_from(design, settings)
    points = read_points(fit) if fit else None
    with shown_progress() as progress:
        found = search_lengths(
            checked,
            out=out,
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
        print_json(found)
    else:
        _print_summary(found, out)


def _print_summary(found: "Optimized", out: Path) -> None:
    print(
        f"\n{out / 'best.toml'} builds. "
        "From the start to the best, with walking simulated for 10 s in MuJoCo:"
    )
    rows = {}
    for name, best in found.best.items():
        rows[name] = f"{found.start[name]:8.4g} to {best:.4g}"
    print_rows(rows, indent="  ")
    print(
        f"The trade-offs are in {out / 'front.csv'} and front.png. "
        "legs.png shows both legs, and viewer.html the walk."
    )
