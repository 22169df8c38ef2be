"""strandbeest simulate"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from strandbeest.cli import common
from strandbeest.cli.common import (
    AsJson,
    DesignPath,
    Engine,
    Grid,
    Relief,
    Seed,
    Settings,
    Size,
    TerrainSource,
)
from strandbeest.cli.parse import numbers


def simulate(
    design: DesignPath = None,
    settings: Settings = None,
    engine: Engine = "mujoco",
    seconds: Annotated[
        float | None, typer.Option(metavar="S", help="By default 10, or until the last waypoint.")
    ] = None,
    step: Annotated[float | None, typer.Option(metavar="S", help="The engine's time step.")] = None,
    rpm: Annotated[
        str | None, typer.Option(metavar="L[,R]", help="Crank speeds; by default drive.rpm.")
    ] = None,
    waypoint: Annotated[
        list[str] | None, typer.Option(metavar="X,Y", help="Steer here, in m. Repeat it.")
    ] = None,
    terrain: TerrainSource = None,
    size: Size = None,
    relief: Relief = None,
    grid: Grid = 200,
    seed: Seed = 0,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Write the trajectory.")
    ] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE.png", help="Plot the run.")] = None,
    animation: Annotated[
        Path | None, typer.Option(metavar="FILE.gif", help="Draw the run.")
    ] = None,
    viewer: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Replay the run in 3D.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Walk a design on flat or rough ground, and measure it."""
    from strandbeest.report import rows, run_files
    from strandbeest.sim import simulate

    checked = common.design_from(design, settings)
    pictures = {
        "--plot": (plot, common.PLOTS),
        "--animation": (animation, ".gif"),
        "--viewer": (viewer, ".html"),
    }
    common.check_outputs("simulate", {"--csv": (csv, ".csv"), **pictures}, terrain)
    ground = common.terrain_from(terrain, size, relief, grid, seed)
    with common.shown_progress() as progress:
        simulation = simulate.simulate(
            checked,
            engine,
            seconds,
            step_s=step,
            rpm=None if rpm is None else numbers("--rpm", rpm),
            terrain=ground,
            waypoints_m=[numbers("--waypoint", point) for point in waypoint or []],
            progress=progress,
        )
        if csv:
            run_files.write_trajectory(simulation, csv)
        if plot:
            run_files.write_plot(simulation, plot)
        if animation:
            run_files.write_animation(simulation, checked, animation, progress)
        if viewer:
            run_files.write_viewer(simulation, checked, viewer, progress)
    for note in simulation.figures.notes:
        typer.echo(note, err=True)
    if as_json:
        common.print_json(asdict(simulation.figures))
    else:
        common.print_rows(rows.figure_rows(simulation))
