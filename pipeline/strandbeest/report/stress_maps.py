"""Pictures of stress on a mesh."""

from collections.abc import Mapping

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.tri import Triangulation

from strandbeest.arrays import Floats
from strandbeest.robot.robot import Mesh

RAMP = ("#2b3a8f", "#2f9bb5", "#8fd16b", "#f6d743", "#d62f1f")
_COLOURS = LinearSegmentedColormap.from_list("stress", RAMP)
_OBLIQUE = np.array([[0.866, 0.5, 0], [-0.25, 0.433, 0.866], [0.433, -0.75, 0.5]])
"""Rows: across the picture, up it, and toward the eye."""


def stress_plot(surfaces: Mapping[str, Mesh], values: Mapping[str, Floats]) -> Figure:
    """Flat parts at one scale, each from the face that has its peak."""
    rows, colours = -(-len(surfaces) // 3), _scale(max(each.max() for each in values.values()))
    figure = Figure(figsize=(11, 2.6 * rows), layout="constrained", facecolor="none")
    panels = figure.subplots(rows, 3, sharex=True, sharey=True, squeeze=False).ravel()
    for axes, (name, mesh) in zip(panels, surfaces.items(), strict=False):
        points = mesh.vertices - (mesh.vertices.min(axis=0) + mesh.vertices.max(axis=0)) / 2
        points[:, 2] *= np.sign(points[values[name].argmax(), 2]) or 1
        axes.tripcolor(_far_to_near(points, mesh.faces), values[name], shading="gouraud", **colours)
        axes.set(title=f"{name}: {values[name].max():.3g} MPa", aspect="equal")
    for axes in panels:
        axes.set_axis_off()
    figure.colorbar(ScalarMappable(**colours), ax=panels, label="Von Mises stress, MPa", shrink=0.8)
    return figure


def bent_plot(
    points: Floats, triangles: np.ndarray, moved: Floats, stress: Floats, is_valid: bool
) -> Figure:
    """Over a ghost of the solid at rest. A small motion is enlarged."""
    most, size = np.linalg.norm(moved, axis=1).max(), np.ptp(points, axis=0).max()
    enlarged = float(f"{max(1, 0.08 * size / most):.1g}") if most > 1e-9 * size else 1
    figure, colours = Figure(figsize=(8, 5), layout="constrained"), _scale(stress.max())
    axes = figure.subplots()
    axes.tripcolor(
        _far_to_near(points @ _OBLIQUE.T, triangles),
        np.full(len(points), 0.15),
        shading="gouraud",
        cmap="Greys",
        clim=(0, 1),
    )
    axes.tripcolor(
        _far_to_near((points + enlarged * moved) @ _OBLIQUE.T, triangles),
        stress,
        shading="gouraud",
        **colours,
    )
    corner = (points @ _OBLIQUE.T).min(axis=0)[:2] - 0.15 * size
    for name, tip in zip("xyz", corner + 0.1 * size * _OBLIQUE[:2].T, strict=True):
        axes.plot(*zip(corner, tip, strict=True), color="0.4", lw=1)
        axes.text(tip[0], tip[1], f" {name}", color="0.4")
    title = f"It moves by up to {most:.3g} mm, drawn {enlarged:g} times as far"
    axes.set(title=title + ("" if is_valid else "\nOUTSIDE THE MODEL'S RANGE"), aspect="equal")
    axes.set_axis_off()
    figure.colorbar(ScalarMappable(**colours), ax=axes, label="Von Mises stress, MPa", shrink=0.8)
    return figure


def _scale(most: float) -> dict:
    return {"cmap": _COLOURS, "norm": Normalize(0, max(most, 1e-9))}


def _far_to_near(points: Floats, triangles: np.ndarray) -> Triangulation:
    return Triangulation(
        points[:, 0], points[:, 1], triangles[points[triangles, 2].mean(axis=1).argsort()]
    )
