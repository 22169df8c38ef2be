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

COLOURS = ("#2b6a85", "#d6492f", "#e39e2f", "#5d8a47", "#7a5195", "#555555")


def plot_bytes(figure: Figure, kind: str = "png") -> bytes:
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    with matplotlib.rc_context(
        {"svg.hashsalt": "strandbeest"}
    ):  # with no random ids and no date, builds repeat
        options: dict[str, Any] = {"metadata": {"Date": None}} if kind == "svg" else {}
        figure.savefig(picture := io.BytesIO(), format=kind, dpi=110, **options)
    return picture.getvalue()


def save_plot(figure: Figure, file: OutputFile) -> None:
    kind = file.path.suffix[1:].lower()
    if kind not in figure.canvas.get_supported_filetypes():
        raise InputError(f"{file.path}: the name of a plot should end in .png, .svg or .pdf.")
    file.write(plot_bytes(figure, kind))


def terrain_plot(terrain: Terrain) -> Figure:
    figure = Figure(figsize=(7, 5.5), layout="constrained")
    _draw_terrain(figure, figure.subplots(), terrain)
    return figure


def run_plot(simulation: Simulation) -> Figure:
    rollout, figures = simulation.rollout, simulation.figures
    figure = Figure(figsize=(12, 7), layout="constrained")
    axes = figure.subplot_mosaic(
        [["track", name] for name in ("height", "heading", "torque")], width_ratios=[2, 3]
    )
    figure.suptitle(
        f"Simulated in {figures.engine}: {figures.distance_m:.2f} m from the start after {figures.seconds:.1f} s"
    )
    x, y, z = rollout.base.position.T
    track = axes["track"]
    if rollout.terrain:
        _draw_terrain(figure, track, rollout.terrain)
    if simulation.route_m is not None:
        track.plot(
            simulation.route_m.real, simulation.route_m.imag, "o--", color="0.5", label="route"
        )
    track.plot(x, y, color=COLOURS[1], label="walked")
    track.plot(x[0], y[0], "s", color=COLOURS[1], label="start")
    track.set(xlabel="x, m", ylabel="y, m", title="From above")
    track.set_aspect("equal", "box" if rollout.terrain else "datalim")
    track.legend()

    axes["height"].plot(rollout.time, z * 1000, color=COLOURS[0])
    axes["height"].set(
        ylabel="Height, mm", title=f"Bob {figures.bob_mm:.2f} mm after the first turn (shaded)"
    )
    axes["heading"].plot(rollout.time, np.degrees(rollout.yaw), color=COLOURS[0])
    axes["heading"].set(ylabel="Heading, ° to the left")
    _draw_torque(axes["torque"], rollout)
    for name in ("height", "heading", "torque"):
        axes[name].axvspan(0, rollout.time[steady_start(rollout)], color="0.93", zorder=0)
        axes[name].set_xlim(0, rollout.time[-1])
    return figure


def torque_plot(rollout: Rollout) -> Figure:
    figure = Figure(figsize=(5.2, 4), layout="constrained", facecolor="none")
    _draw_torque(figure.subplots(subplot_kw={"facecolor": "none"}), rollout)
    return figure


def leg_plot(design: Design) -> Figure:
    figure = Figure(figsize=(5.2, 4), layout="constrained", facecolor="none")
    axes = figure.subplots(subplot_kw={"facecolor": "none"})
    draw_leg(axes, design)
    axes.set(xlabel="x, mm", ylabel="y, mm", aspect="equal", adjustable="datalim")
    return figure


def draw_leg(axes: Axes, design: Design) -> None:
    """At a crank angle of 0, with the paths of the crank pin and the feet."""
    pins = design.turn.pins
    for body, own in design.linkage.bodies.items():
        corners = np.array([pins[pin][0] for pin in (*own, own[0])])
        colour = {FRAME: COLOURS[0], CRANK: COLOURS[1]}.get(body, COLOURS[2])
        axes.plot(corners.real, corners.imag, "o-", color=colour, lw=4, mfc="white")
    for pin in (*design.linkage.soles, CRANK_PIN):
        axes.plot(pins[pin].real, pins[pin].imag, color=COLOURS[1], lw=1.5)


def _draw_torque(axes: Axes, rollout: Rollout) -> None:
    torques, limits = (
        smoothed(rollout, rollout.samples.motor_torque) * 1000,
        torque_limits(rollout) * 1000,
    )
    for index, motor in enumerate(rollout.robot.motors):
        axes.plot(
            rollout.time, abs(torques[:, index]), color=COLOURS[index], lw=1, label=motor.name
        )
        axes.plot(
            rollout.time, limits[:, index], ":", color=COLOURS[index], label=f"{motor.name} limit"
        )
    axes.set(xlabel="Time, s", ylabel="Torque, mN·m", ylim=(0, None), xlim=(0, rollout.time[-1]))
    axes.legend(ncols=2, loc="upper right")


def _draw_terrain(figure: Figure, axes: Axes, terrain: Terrain) -> None:
    extent = (-terrain.size_x / 2, terrain.size_x / 2, -terrain.size_y / 2, terrain.size_y / 2)
    image = axes.imshow(terrain.heights * 1000, origin="lower", extent=extent, cmap="cividis")
    figure.colorbar(image, ax=axes, label="Ground, mm", orientation="horizontal", shrink=0.7)
    axes.set(xlabel="x, m (east)", ylabel="y, m (north)")
