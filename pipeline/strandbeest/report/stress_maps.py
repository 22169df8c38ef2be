"""Pictures of stress on a mesh."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.tri import Triangulation

from strandbeest.arrays import Floats
from strandbeest.robot.robot import Mesh

RAMP = ("#2b3a8f", "#2f9bb5", "#8fd16b", "#f6d743", "#d62f1f")
_COLOURS = LinearSegmentedColormap.from_list("stress", RAMP)
_LEAST_PEAK_MPA = 1e-9
"""Gives the colour scale a length when nothing is stressed."""
_OBLIQUE = np.array(
    [
        [0.866, 0.5, 0],
        [-0.25, 0.433, 0.866],
        [0.433, -0.75, 0.5],
    ]
)
"""Rows: across the picture, up it, and toward the eye."""
_PANELS_PER_ROW = 3
_WIDTH_INCHES = 11
_ROW_INCHES = 2.6
_GHOST_DARKNESS = 0.15
_AXES_GREY = "0.4"

# Shares of the solid's longest side.
_VISIBLE_SHARE = 0.08
"""A smaller motion is enlarged to about this."""
_STILL_SHARE = 1e-9
"""A smaller motion counts as none, and is not enlarged."""
_AXES_OFFSET_SHARE = 0.15
_AXES_LENGTH_SHARE = 0.1


def stress_plot(surfaces: Mapping[str, Mesh], values: Mapping[str, Floats]) -> Figure:
    """Flat parts at one scale, each from the face that has its peak."""
    rows = math.ceil(len(surfaces) / _PANELS_PER_ROW)
    scale = _scale(max(each.max() for each in values.values()))
    size = (_WIDTH_INCHES, _ROW_INCHES * rows)
    figure = Figure(figsize=size, layout="constrained", facecolor="none")
    panels = figure.subplots(
        nrows=rows, ncols=_PANELS_PER_ROW, sharex=True, sharey=True, squeeze=False
    ).ravel()
    for axes, (name, mesh) in zip(panels, surfaces.items(), strict=False):
        stress = values[name]
        points = _peak_toward_eye(mesh.vertices, stress)
        _draw_stress(axes, _far_to_near(points, mesh.faces), stress, scale)
        axes.set(title=f"{name}: {stress.max():.3g} MPa", aspect="equal")
    for axes in panels:
        axes.set_axis_off()
    _add_colour_bar(figure, list(panels), scale)
    return figure


def bent_plot(
    points: Floats, triangles: np.ndarray, moved: Floats, stress: Floats, is_valid: bool
) -> Figure:
    """Over a ghost of the solid at rest. A small motion is enlarged."""
    most_mm = np.linalg.norm(moved, axis=1).max()
    size_mm = np.ptp(points, axis=0).max()
    enlargement = _enlargement(most_mm=most_mm, size_mm=size_mm)
    at_rest = points @ _OBLIQUE.T
    bent = (points + enlargement * moved) @ _OBLIQUE.T
    scale = _scale(stress.max())

    figure = Figure(figsize=(8, 5), layout="constrained")
    axes = figure.subplots()
    ghost = _far_to_near(at_rest, triangles)
    darkness = np.full(len(points), _GHOST_DARKNESS)
    axes.tripcolor(ghost, darkness, shading="gouraud", cmap="Greys", clim=(0, 1))
    _draw_stress(axes, _far_to_near(bent, triangles), stress, scale)
    _draw_directions(axes, at_rest, size_mm)
    title = f"It moves by up to {most_mm:.3g} mm, drawn {enlargement:g} times as far"
    if not is_valid:
        title += "\nOUTSIDE THE MODEL'S RANGE"
    axes.set(title=title, aspect="equal")
    axes.set_axis_off()
    _add_colour_bar(figure, axes, scale)
    return figure


def _peak_toward_eye(vertices: Floats, stress: Floats) -> Floats:
    """Centred, and with z reversed if the peak is on the far face."""
    centre = (vertices.min(axis=0) + vertices.max(axis=0)) / 2
    points = vertices - centre
    peak = points[stress.argmax()]
    if peak[2] < 0:
        points[:, 2] *= -1
    return points


def _enlargement(most_mm: float, size_mm: float) -> float:
    """To one significant figure."""
    if most_mm > _STILL_SHARE * size_mm:
        exact = max(1, _VISIBLE_SHARE * size_mm / most_mm)
        return float(f"{exact:.1g}")
    return 1


def _draw_directions(axes: Axes, seen: Floats, size_mm: float) -> None:
    """The x, y and z axes, below the solid and to its left."""
    corner = seen.min(axis=0)[:2] - _AXES_OFFSET_SHARE * size_mm
    tips = corner + _AXES_LENGTH_SHARE * size_mm * _OBLIQUE[:2].T
    corner_x, corner_y = corner
    for name, (x, y) in zip("xyz", tips, strict=True):
        axes.plot((corner_x, x), (corner_y, y), color=_AXES_GREY, lw=1)
        axes.text(x, y, f" {name}", color=_AXES_GREY)


def _scale(peak_mpa: float) -> Normalize:
    return Normalize(vmin=0, vmax=max(peak_mpa, _LEAST_PEAK_MPA))


def _draw_stress(axes: Axes, surface: Triangulation, stress: Floats, scale: Normalize) -> None:
    axes.tripcolor(surface, stress, shading="gouraud", cmap=_COLOURS, norm=scale)


def _add_colour_bar(figure: Figure, beside: Axes | Sequence[Axes], scale: Normalize) -> None:
    colours = ScalarMappable(cmap=_COLOURS, norm=scale)
    figure.colorbar(colours, ax=beside, label="Von Mises stress, MPa", shrink=0.8)


def _far_to_near(points: Floats, triangles: np.ndarray) -> Triangulation:
    """In this order, near triangles are painted over far ones."""
    x, y, toward_eye = points.T
    order = toward_eye[triangles].mean(axis=1).argsort()
    return Triangulation(x, y, triangles[order])
