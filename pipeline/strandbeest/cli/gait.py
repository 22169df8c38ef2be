"""strandbeest gait walker, and strandbeest gait lizard"""

from pathlib import Path
from typing import Annotated, Any

import typer

from strandbeest.cli import common
from strandbeest.cli.common import (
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

app = typer.Typer(
    help="Search for a steady gait, of the walker or of a lizard.", no_args_is_help=True
)

Out = Annotated[Path, typer.Option(metavar="DIR", help="Where the files go.")]
Budget = Annotated[int, typer.Option(metavar="N", help="The most runs to try.")]
Fastest = Annotated[
    bool, typer.Option("--fastest", help="Rank by speed instead of by stability error.")
]


@app.command()
def walker(
    design: DesignPath = None,
    settings: Settings = None,
    out: Out = Path("gait"),
    budget: Budget = 300,
    fastest: Fastest = False,
    terrain: TerrainSource = None,
    size: Size = None,
    relief: Relief = None,
    grid: Grid = 200,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Search crank phases, side offset and speed, and write them as a design file."""
    from strandbeest.search.gait.walker import walker_gait

    checked, ground = (
        common.design_from(design, settings),
        common.terrain_from(terrain, size, relief, grid, seed),
    )
    with common.shown_progress() as progress:
        options: dict[str, Any] = {
            "seed": seed,
            "jobs": jobs,
            "scheduler": scheduler,
            "progress": progress,
        }
        summary = walker_gait(
            checked, out, terrain=ground, budget=budget, fastest=fastest, **options
        )
    if as_json:
        common.print_json(summary)
        return
    print(f"The design's own gait: {_headline(summary['start'])}")
    print(
        f"The best found: {_headline(summary)}"
        if summary["improved"]
        else "Nothing that was tried beats it."
    )
    common.print_rows({f"  {name}": value for name, value in summary["parameters"].items()})
    print(
        f"These figures are simulated. The design is {out / 'best.toml'}, and viewer.html replays its walk."
    )


@app.command()
def lizard(
    creature: Annotated[
        Path | None, typer.Argument(metavar="[CREATURE.toml]", help="Its sizes and masses.")
    ] = None,
    out: Out = Path("lizard"),
    budget: Budget = 5000,
    speed: Annotated[
        float, typer.Option(metavar="M/S", help="The least that it must reach.")
    ] = 1.0,
    fastest: Fastest = False,
    turn_radius: Annotated[
        float | None, typer.Option(metavar="M", help="Follow a circle; negative is right.")
    ] = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Find a gait for the lizard of Lee and Cooper's study."""
    from strandbeest.search.gait.lizard import lizard_gait

    with common.shown_progress() as progress:
        options: dict[str, Any] = {
            "seed": seed,
            "jobs": jobs,
            "scheduler": scheduler,
            "progress": progress,
        }
        summary = lizard_gait(
            out,
            creature,
            budget=budget,
            speed_m_s=speed,
            fastest=fastest,
            turn_radius_m=turn_radius,
            **options,
        )
    if as_json:
        common.print_json(summary)
        return
    print(f"In MuJoCo: {_headline(summary)}")
    if summary["in_pybullet"]:
        print(f"In PyBullet: {_headline(summary['in_pybullet'])}")
    else:
        print("PyBullet is not installed, so the gait was not confirmed there.")
    print(
        f"The model, its controls, viewer.html, an animation and a footfall diagram are in {out}."
    )


def _headline(figures: dict[str, Any]) -> str:
    return f"{figures['speed_m_s']:.3f} m/s, with a stability error of {figures['stability_error_m'] * 1000:.3f} mm."
