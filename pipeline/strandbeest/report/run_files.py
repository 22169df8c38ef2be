"""The files that a simulation can be saved as."""

import os
from functools import partial
from pathlib import Path

from strandbeest.design.design import Design
from strandbeest.kit.assemble import make_kit
from strandbeest.output.folder import write_file
from strandbeest.output.progress import Progress, silent
from strandbeest.report.rows import figure_rows
from strandbeest.robot.robot import Robot
from strandbeest.robot.walker import solid_robot
from strandbeest.sim.simulate import Simulation

AnyPath = str | os.PathLike[str]


def write_trajectory(simulation: Simulation, path: AnyPath) -> None:
    from strandbeest.report.trajectory import trajectory_csv

    write_file(Path(path), trajectory_csv(simulation.rollout))


def write_plot(simulation: Simulation, path: AnyPath) -> None:
    from strandbeest.report.plots import run_plot, save_plot

    save_plot(run_plot(simulation), Path(path))


def write_animation(simulation: Simulation, design: Design, path: AnyPath, progress: Progress = silent) -> None:
    from strandbeest.report.animation import animation_gif

    robot = _shown(design, progress)
    write_file(Path(path), animation_gif(simulation.rollout, robot, partial(progress, "Drawing the animation")))


def write_viewer(simulation: Simulation, design: Design, path: AnyPath, progress: Progress = silent) -> None:
    write_file(Path(path), viewer_html(simulation, design, progress))


def viewer_html(simulation: Simulation, design: Design, progress: Progress = silent) -> bytes:
    from strandbeest.report.pages import run_page
    from strandbeest.report.plots import torque_plot

    rollout, title = simulation.rollout, f"{design.linkage.title} walker"
    return run_page(title, rollout, _shown(design, progress), figure_rows(simulation.figures), torque_plot(rollout))


def _shown(design: Design, progress: Progress) -> Robot:
    progress("Modelling the parts", 0)
    from strandbeest.kit.solids import make_solids

    kit = make_kit(design)
    return solid_robot(kit, make_solids(kit))
