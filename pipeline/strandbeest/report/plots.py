"""Plots. They use Matplotlib's objects directly, so no screen or global state is involved."""

import io
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from strandbeest.design.design import Design
from strandbeest.errors import InputError
from strandbeest.files.file import OutputFile
from strandbeest.linkage.definition import CRANK, CRANK_PIN, FRAME
from strandbeest.sim.measure import smoothed, steady_start, torque_limits
from strandbeest.sim.rollout import Rollout
from strandbeest.sim.simulate import Simulation
from strandbeest.sim.terrain.grid import Terrain
from strandbeest.units import MM_PER_M, MNM_PER_NM

_BLUE = "#2b6a85"
_RED = "#d6492f"
_AMBER = "#e39e2f"
COLOURS = (_BLUE, _RED, _AMBER, "#5d8a47", "#7a5195", "#555555")
_ROUTE_GREY = "0.5"
_FIRST_TURN_GREY = "0.93"
_DOTS_PER_INCH = 110
_PAGE_PLOT_INCHES = (5.2, 4)
"""The size of a plot in one of a page's two columns."""


def plot_bytes(figure: Figure, kind: str = "png") -> bytes:
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    # With no random ids and no date, builds repeat.
    options: dict[str, Any] = {}
    if kind == "svg":
        options["metadata"] = {"Date": None}
    picture = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "strandbeest"}):
        figure.savefig(picture, format=kind, dpi=_DOTS_PER_INCH, **options)
    return picture.getvalue()


def save_plot(figure: Figure, file: OutputFile) -> None:
    kind = file.path.suffix.removeprefix(".").lower()
    if kind not in figure.canvas.get_supported_filetypes():
        raise InputError(f"{file.path}: the name of a plot should end in .png, .svg or .pdf.")
    file.write(plot_bytes(figure, kind))


def terrain_plot(terrain: Terrain) -> Figure:
    figure = Figure(figsize=(7, 5.5), layout="constrained")
    _draw_terrain(figure, figure.subplots(), terrain)
    return figure


def run_plot(simulation: Simulation) -> Figure:
    """The track from above, beside three plots against time."""
    rollout = simulation.rollout
    measured = simulation.figures
    against_time = ("height", "heading", "torque")
    figure = Figure(figsize=(12, 7), layout="constrained")
    axes = figure.subplot_mosaic([["track", name] for name in against_time], width_ratios=[2, 3])
    figure.suptitle(
        f"Simulated in {measured.engine}: "
        f"{measured.distance_m:.2f} m from the start after {measured.seconds:.1f} s"
    )
    _draw_track(figure, axes["track"], simulation)
    _draw_height(axes["height"], rollout, bob_mm=measured.bob_mm)
    _draw_heading(axes["heading"], rollout)
    _draw_torque(axes["torque"], rollout)
    steady_s = rollout.time[steady_start(rollout)]
    for name in against_time:
        axes[name].axvspan(0, steady_s, color=_FIRST_TURN_GREY, zorder=0)
        axes[name].set_xlim(0, rollout.time[-1])
    return figure


def torque_plot(rollout: Rollout) -> Figure:
    figure, axes = _page_plot()
    _draw_torque(axes, rollout)
    return figure


def leg_plot(design: Design) -> Figure:
    figure, axes = _page_plot()
    draw_leg(axes, design)
    axes.set(xlabel="x, mm", ylabel="y, mm", aspect="equal", adjustable="datalim")
    return figure


def draw_leg(axes: Axes, design: Design) -> None:
    """At a crank angle of 0, with the paths of the crank pin and the feet."""
    paths = design.turn.pins
    colours = {FRAME: _BLUE, CRANK: _RED}
    for body, pins in design.linkage.bodies.items():
        closed = (*pins, pins[0])
        corners = np.array([paths[pin][0] for pin in closed])
        colour = colours.get(body, _AMBER)
        axes.plot(corners.real, corners.imag, "o-", color=colour, lw=4, mfc="white")
    for pin in (*design.linkage.soles, CRANK_PIN):
        path = paths[pin]
        axes.plot(path.real, path.imag, color=_RED, lw=1.5)


def _page_plot() -> tuple[Figure, Axes]:
    """With no background, so that the page's shows through."""
    figure = Figure(figsize=_PAGE_PLOT_INCHES, layout="constrained", facecolor="none")
    axes = figure.subplots(subplot_kw={"facecolor": "none"})
    return figure, axes


def _draw_track(figure: Figure, axes: Axes, simulation: Simulation) -> None:
    terrain = simulation.rollout.terrain
    route = simulation.route_m
    x, y, _ = simulation.rollout.base.position.T
    if terrain:
        _draw_terrain(figure, axes, terrain)
    if route is not None:
        axes.plot(route.real, route.imag, "o--", color=_ROUTE_GREY, label="route")
    axes.plot(x, y, color=_RED, label="walked")
    axes.plot(x[0], y[0], "s", color=_RED, label="start")
    axes.set(xlabel="x, m", ylabel="y, m", title="From above")
    axes.set_aspect("equal", adjustable="box" if terrain else "datalim")
    axes.legend()


def _draw_height(axes: Axes, rollout: Rollout, bob_mm: float) -> None:
    heights_mm = rollout.base.position[:, 2] * MM_PER_M
    axes.plot(rollout.time, heights_mm, color=_BLUE)
    axes.set(ylabel="Height, mm", title=f"Bob {bob_mm:.2f} mm after the first turn (shaded)")


def _draw_heading(axes: Axes, rollout: Rollout) -> None:
    axes.plot(rollout.time, np.degrees(rollout.yaw), color=_BLUE)
    axes.set(ylabel="Heading, ° to the left")


def _draw_torque(axes: Axes, rollout: Rollout) -> None:
    time = rollout.time
    torques = smoothed(rollout, rollout.samples.motor_torque) * MNM_PER_NM
    limits = torque_limits(rollout) * MNM_PER_NM
    for index, motor in enumerate(rollout.robot.motors):
        colour = COLOURS[index]
        axes.plot(time, abs(torques[:, index]), color=colour, lw=1, label=motor.name)
        axes.plot(time, limits[:, index], ":", color=colour, label=f"{motor.name} limit")
    axes.set(xlabel="Time, s", ylabel="Torque, mN·m", ylim=(0, None), xlim=(0, time[-1]))
    axes.legend(ncols=2, loc="upper right")


def _draw_terrain(figure: Figure, axes: Axes, terrain: Terrain) -> None:
    half_x = terrain.size_x / 2
    half_y = terrain.size_y / 2
    extent = (-half_x, half_x, -half_y, half_y)
    image = axes.imshow(terrain.heights * MM_PER_M, origin="lower", extent=extent, cmap="cividis")
    figure.colorbar(image, ax=axes, label="Ground, mm", orientation="horizontal", shrink=0.7)
    axes.set(xlabel="x, m (east)", ylabel="y, m (north)")
