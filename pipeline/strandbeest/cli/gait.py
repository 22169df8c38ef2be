"""strandbeest gait walker, and strandbeest gait lizard"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from strandbeest.cli.inputs import design_from, terrain_from
from strandbeest.cli.options import (
    DEFAULT_GRID,
    AsJson,
    DesignPath,
    Grid,
    Jobs,
    OutFolder,
    Relief,
    Scheduler,
    Seed,
    Settings,
    Size,
    TerrainSource,
)
from strandbeest.cli.printing import print_json, print_rows
from strandbeest.cli.progress import shown_progress
from strandbeest.units import MM_PER_M

if TYPE_CHECKING:
    from strandbeest.search.gait.result import FoundGait, Headline

app = typer.Typer(
    help="Search for a steady gait, of the walker or of a lizard.",
    no_args_is_help=True,
)

Budget = Annotated[int, typer.Option(metavar="N", help="The most runs to try.")]
Fastest = Annotated[
    bool,
    typer.Option("--fastest", help="Rank by speed instead of by stability error."),
]
Creature = Annotated[
    Path | None,
    typer.Argument(metavar="[CREATURE.toml]", help="Its sizes and masses."),
]
Speed = Annotated[float, typer.Option(metavar="M/S", help="The least that it must reach.")]
TurnRadius = Annotated[
    float | None,
    typer.Option(metavar="M", help="Follow a circle; negative is right."),
]


@app.command()
def walker(
    design: DesignPath = None,
    settings: Settings = None,
    out: OutFolder = Path("gait"),
    budget: Budget = 300,
    fastest: Fastest = False,
    terrain: TerrainSource = None,
    size: Size = None,
    relief: Relief = None,
    grid: Grid = DEFAULT_GRID,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Search crank phases, side offset and speed, and write them as a design file."""
    from strandbeest.search.gait.walker import walker_gait

    checked = design_from(design, settings)
    ground = terrain_from(terrain, size_mm=size, relief_mm=relief, grid=grid, seed=seed)
    with shown_progress() as progress:
        gait = walker_gait(
            checked,
            out=out,
            terrain=ground,
            budget=budget,
            fastest=fastest,
            seed=seed,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
        )
    for note in gait.notes:
        typer.echo(note, err=True)
    if as_json:
        print_json(gait)
        return
    print(f"The design's own gait: {_headline(gait.start)}")
    if gait.improved:
        print(f"The best found: {_headline(gait)}")
    else:
        print("Nothing that was tried beats it.")
    print_rows(gait.parameters, indent="  ")
    print(
        "These figures are simulated. "
        f"The design is {out / 'best.toml'}, and viewer.html replays its walk."
    )


@app.command()
def lizard(
    creature: Creature = None,
    out: OutFolder = Path("lizard"),
    budget: Budget = 5000,
    speed: Speed = 1.0,
    fastest: Fastest = False,
    turn_radius: TurnRadius = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Find a gait for the lizard of Lee and Cooper's study."""
    from strandbeest.search.gait.lizard import lizard_gait

    with shown_progress() as progress:
        gait = lizard_gait(
            out=out,
            creature=creature,
            budget=budget,
            speed_m_s=speed,
            fastest=fastest,
            turn_radius_m=turn_radius,
            seed=seed,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
        )
    if as_json:
        print_json(gait)
        return
    print(f"In MuJoCo: {_headline(gait)}")
    if gait.in_pybullet:
        print(f"In PyBullet: {_headline(gait.in_pybullet)}")
    else:
        print("PyBullet is not installed, so the gait was not confirmed there.")
    print(
        f"The model, its controls, viewer.html, an animation and a footfall diagram are in {out}."
    )


def _headline(gait: "FoundGait | Headline") -> str:
    error_mm = gait.stability_error_m * MM_PER_M
    return f"{gait.speed_m_s:.3f} m/s, with a stability error of {error_mm:.3f} mm."
