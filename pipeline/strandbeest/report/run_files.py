"""The files that a simulation can be saved as."""

import os
from functools import partial
from pathlib import Path

from strandbeest.design.design import Design
from strandbeest.output.folder import write_file
from strandbeest.output.progress import Progress, silent
from strandbeest.sim.simulate import Simulation

AnyPath = str | os.PathLike[str]


def write_trajectory(simulation: Simulation, path: AnyPath) -> None:
    from strandbeest.report.trajectory import trajectory_csv

    write_file(Path(path), trajectory_csv(simulation.rollout))


def write_plot(simulation: Simulation, path: AnyPath) -> None:
    from strandbeest.report.plots import run_plot, save_plot

    save_plot(run_plot(simulation), Path(path))


def write_animation(simulation: Simulation, design: Design, path: AnyPath, progress: Progress = silent) -> None:
    progress("Modelling the parts", 0)
    from strandbeest.kit.assemble import make_kit
    from strandbeest.kit.solids import make_solids
    from strandbeest.report.animation import animation_gif
    from strandbeest.robot.walker import solid_robot

    kit = make_kit(design)
    robot = solid_robot(kit, make_solids(kit))
    write_file(Path(path), animation_gif(simulation.rollout, robot, partial(progress, "Drawing the animation")))
