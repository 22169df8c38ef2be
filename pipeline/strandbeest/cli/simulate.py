"""strandbeest simulate"""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from strandbeest.cli import common
from strandbeest.cli.common import AsJson, DesignPath, Engine, Grid, Relief, Seed, Settings, Size, TerrainSource

if TYPE_CHECKING:
    from strandbeest.sim.figures import Figures


def simulate(
    design: DesignPath = None,
    settings: Settings = None,
    engine: Engine = "mujoco",
    seconds: Annotated[
        float | None, typer.Option(metavar="S", help="By default 10, or until the last waypoint.")
    ] = None,
    step: Annotated[float | None, typer.Option(metavar="S", help="The engine's time step.")] = None,
    rpm: Annotated[str | None, typer.Option(metavar="L[,R]", help="Crank speeds; by default drive.rpm.")] = None,
    waypoint: Annotated[list[str] | None, typer.Option(metavar="X,Y", help="Steer here, in m. Repeat it.")] = None,
    terrain: TerrainSource = None,
    size: Size = None,
    relief: Relief = None,
    grid: Grid = 200,
    seed: Seed = 0,
    csv: Annotated[Path | None, typer.Option(metavar="FILE.csv", help="Write the trajectory.")] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE.png", help="Plot the run.")] = None,
    animation: Annotated[Path | None, typer.Option(metavar="FILE.gif", help="Draw the run.")] = None,
    as_json: AsJson = False,
) -> None:
    """Walk a design on flat or rough ground, and measure it."""
    from strandbeest.report import run_files
    from strandbeest.sim import simulate

    checked = common.design_from(design, settings)
    common.check_outputs(
        {"--csv": (csv, ".csv"), "--plot": (plot, common.PLOTS), "--animation": (animation, ".gif")}, terrain
    )
    ground = common.terrain_from(terrain, size, relief, grid, seed)
    with common.shown_progress() as progress:
        simulation = simulate.simulate(
            checked,
            engine,
            seconds,
            step_s=step,
            rpm=None if rpm is None else common.numbers("--rpm", rpm),
            terrain=ground,
            waypoints_m=[common.numbers("--waypoint", point) for point in waypoint or []],
            progress=progress,
        )
        if csv:
            run_files.write_trajectory(simulation, csv)
        if plot:
            run_files.write_plot(simulation, plot)
        if animation:
            run_files.write_animation(simulation, checked, animation, progress)
    for note in simulation.figures.notes:
        typer.echo(note, err=True)
    if as_json:
        common.print_json(asdict(simulation.figures))
    else:
        _print_figures(simulation.figures)


def _print_figures(figures: "Figures") -> None:
    rows = {
        "Simulated": f"{figures.seconds:g} s in {figures.engine}, {'upright' if figures.upright else 'FELL OVER'}",
        "Distance": f"{figures.distance_m:.3f} m from the start",
        "Heading": f"{figures.yaw_deg:+.1f}° (left is positive)",
        "Bob": f"{figures.bob_mm:.2f} mm",
        "Slip": f"{figures.slip_mm:.0f} mm",
        "Torque": f"{figures.mean_torque_nm * 1000:.1f} mN·m mean, {figures.peak_torque_nm * 1000:.1f} peak; "
        f"the motors could give {figures.torque_limit_nm * 1000:.1f} on average at these speeds",
        "Cost of transport": "none" if figures.cost_of_transport is None else f"{figures.cost_of_transport:.2f}",
    }
    if figures.route_error_m is not None:
        rows["Route"] = f"{figures.waypoints_reached} reached, at most {figures.route_error_m * 1000:.0f} mm off"
    if figures.pin_forces_n:
        rows["Largest loop gap"] = f"{figures.max_loop_gap_mm:.3f} mm"
        by_kind = {
            name.partition("_")[2]: peak for name, peak in sorted(figures.pin_forces_n.items(), key=lambda n: n[1])
        }
        rows |= {
            f"Peak force at {name}": f"{by_kind[name]:.1f} N" for name in sorted(by_kind, key=lambda n: -by_kind[n])
        }
    common.print_rows(rows)
