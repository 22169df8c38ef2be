"""The files that a simulation can be saved as."""

import os
from functools import partial
from pathlib import Path

from strandbeest.arguments import checked_types
from strandbeest.design.design import Design
from strandbeest.files.file import OutputFile
from strandbeest.kit.assemble import make_kit
from strandbeest.progress import Progress, silent
from strandbeest.report.rows import figure_rows
from strandbeest.robot.robot import Robot
from strandbeest.robot.walker.walker import solid_robot
from strandbeest.sim.simulate import Simulation

AnyPath = str | os.PathLike[str]


@checked_types
def write_trajectory(simulation: Simulation, path: AnyPath) -> None:
    from strandbeest.report.trajectory import trajectory_csv

    _file(path).write(trajectory_csv(simulation.rollout))


@checked_types
def write_plot(simulation: Simulation, path: AnyPath) -> None:
    from strandbeest.report.plots import run_plot, save_plot

    save_plot(run_plot(simulation), _file(path))


@checked_types
def write_animation(
    simulation: Simulation, design: Design, path: AnyPath, progress: Progress = silent
) -> None:
    from strandbeest.report.animation import animation_gif

    file = _file(path)
    robot = _shown(design, progress)
    file.write(animation_gif(simulation.rollout, robot, partial(progress, "Drawing the animation")))


@checked_types
def write_viewer(
    simulation: Simulation, design: Design, path: AnyPath, progress: Progress = silent
) -> None:
    _file(path).write(viewer_html(simulation, design, progress))


def viewer_html(simulation: Simulation, design: Design, progress: Progress = silent) -> bytes:
    from strandbeest.report.pages import run_page
    from strandbeest.report.plots import torque_plot

    rollout, title = simulation.rollout, f"{design.linkage.title} walker"
    return run_page(
        title,
        rollout,
        _shown(design, progress),
        figure_rows(simulation),
        torque_plot(rollout),
    )


def _file(path: AnyPath) -> OutputFile:
    return OutputFile(Path(path), "simulate").require_free()


def _shown(design: Design, progress: Progress) -> Robot:
    progress("Modelling the parts", 0)
    from strandbeest.kit.export.solids import make_solids

    kit = make_kit(design)
    return solid_robot(kit, make_solids(kit))
