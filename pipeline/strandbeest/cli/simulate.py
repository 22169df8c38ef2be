"""strandbeest simulate"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from strandbeest.cli.inputs import design_from, terrain_from
from strandbeest.cli.options import (
    DEFAULT_GRID,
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
from strandbeest.cli.outputs import PLOT_ENDINGS, Outputs
from strandbeest.cli.parse import numbers
from strandbeest.cli.printing import print_json, print_rows
from strandbeest.cli.progress import shown_progress

Seconds = Annotated[
    float | None,
    typer.Option(metavar="S", help="By default 10, or until the last waypoint."),
]
Pins = Annotated[
    str | None,
    typer.Option(
        metavar="loose|tight",
        help="By default each pin moves in its holes. PyBullet has only tight ones.",
    ),
]
Step = Annotated[float | None, typer.Option(metavar="S", help="The engine's time step.")]
Rpm = Annotated[
    str | None,
    typer.Option(metavar="L[,R]", help="Crank speeds; by default drive.rpm."),
]
Waypoints = Annotated[
    list[str] | None,
    typer.Option(metavar="X,Y", help="Steer here, in m. Repeat it."),
]
Csv = Annotated[Path | None, typer.Option(metavar="FILE.csv", help="Write the trajectory.")]
Plot = Annotated[Path | None, typer.Option(metavar="FILE.png", help="Plot the run.")]
Animation = Annotated[Path | None, typer.Option(metavar="FILE.gif", help="Draw the run.")]
Viewer = Annotated[Path | None, typer.Option(metavar="FILE.html", help="Replay the run in 3D.")]


def simulate(
    design: DesignPath = None,
    settings: Settings = None,
    engine: Engine = "mujoco",
    seconds: Seconds = None,
    pins: Pins = None,
    step: Step = None,
    rpm: Rpm = None,
    waypoint: Waypoints = None,
    terrain: TerrainSource = None,
    size: Size = None,
    relief: Relief = None,
    grid: Grid = DEFAULT_GRID,
    seed: Seed = 0,
    csv: Csv = None,
    plot: Plot = None,
    animation: Animation = None,
    viewer: Viewer = None,
    as_json: AsJson = False,
) -> None:
    """Walk a design on flat or rough ground, and measure it."""
    from strandbeest.report import run_files
    from strandbeest.report.rows import figure_rows
    from strandbeest.sim.simulate import simulate as walk

    checked = design_from(design, settings)
    outputs = Outputs("simulate", inputs=[terrain])
    outputs.check("--csv", csv, endings=[".csv"])
    outputs.check("--plot", plot, endings=PLOT_ENDINGS)
    outputs.check("--animation", animation, endings=[".gif"])
    outputs.check("--viewer", viewer, endings=[".html"])
    ground = terrain_from(terrain, size_mm=size, relief_mm=relief, grid=grid, seed=seed)
    speeds = None if rpm is None else numbers("--rpm", rpm)
    waypoints = [numbers("--waypoint", point) for point in waypoint or []]

    with shown_progress() as progress:
        simulation = walk(
            checked,
            engine=engine,
            seconds=seconds,
            pins=pins,
            step_s=step,
            rpm=speeds,
            terrain=ground,
            waypoints_m=waypoints,
            progress=progress,
        )
        if csv:
            run_files.write_trajectory(simulation, path=csv)
        if plot:
            run_files.write_plot(simulation, path=plot)
        if animation:
            run_files.write_animation(simulation, checked, path=animation, progress=progress)
        if viewer:
            run_files.write_viewer(simulation, checked, path=viewer, progress=progress)

    for note in [*simulation.figures.notes, *simulation.figures.motor_warnings]:
        typer.echo(note, err=True)
    if as_json:
        print_json(asdict(simulation.figures))
    else:
        print_rows(figure_rows(simulation))
