"""A frame's peak von Mises stress: in its bars, at its inside corners, and on its bores' rims.

A rim is nearly always the worst place, since a pin that tilts presses hardest at a link's faces.
"""

import numpy as np
from strandbeest_parts.link import FILLET, Eye

from strandbeest.arrays import Floats
from strandbeest.strength.frame import Frame
from strandbeest.strength.rigid import shift

_FORK_FACTOR = 1.1
_FORK_POWER = -0.32
"""Norton's fit to Peterson's chart, for a flat bar in tension with shoulders twice as wide."""
_STRAIGHT_RAD = np.radians(35)
"""Bars that meet within this of a straight line make no corner to speak of."""

# These seven are fitted to our own finite elements, on twelve walkers.
_SHOULDER = 1.0
"""In place of the 2 in Inglis's factor for a notch, where a bar steps out to a wider eye."""
_BEARING = 1.38
"""Times the pin's mean pressure at a face."""
_DEEP_BORE_POWER = 0.07
"""Of a bore's length over its diameter."""
_FROM_BAR = 0.35
"""The share of an open hole's stress that a bar adds, as its load leaves it through the pin."""
_IN_PLANE = 1.3
"""Weighs a bar's bending in the plane against that out of it."""
_RING = 0.87
"""A thin eye bends as a ring under the pin's force."""
_BYPASS = 0.96
"""Times the stress that passes the hole, from one bar to the next."""

# These two are fitted likewise, on seven walkers with fewer perimeters or solid layers.
_FIRM_RIM_MM = 1.15
"""A bore's wall and the skin together. With less, as with one perimeter, the rim caves in."""
_THIN_RIM_POWER = 1.8


def peak_stress_mpa(frame: Frame, wrenches: Floats) -> float:
    """Under (case, pin, 6) wrenches."""
    loads = wrenches.reshape(len(wrenches), -1).T
    peaks = [_in_bars(frame, loads)]
    for pin, eye in enumerate(frame.eyes.values()):
        if eye.hole:
            peaks.append(_on_rim(frame, loads, pin, eye))
    return max(peaks)


def edge_forces(wrenches: Floats, length: float, lever: float) -> np.ndarray:
    """(2, ...) complex: a wrench's force and tilting moment, as two forces across a bore.

    They are `lever` of its `length` apart, and the upper comes first.
    """
    force = wrenches[..., 0] + 1j * wrenches[..., 1]
    moment = wrenches[..., 3] + 1j * wrenches[..., 4]
    couple = -1j * moment / (lever * length)
    return np.stack([force / 2 + couple, force / 2 - couple])


def _in_bars(frame: Frame, loads: Floats) -> float:
    sections = frame.beams.sections
    per_unit = frame.inner_wrenches * sections.stress_per_load[..., None]
    tension, twist, out_of_plane, in_plane = abs(per_unit[:, [0, 3, 4, 5]].swapaxes(0, 1) @ loads)
    squared = (tension + out_of_plane + in_plane) ** 2 + 3 * twist**2
    return float((np.sqrt(squared.max(axis=1)) * _corner_factors(frame)).max())


def _corner_factors(frame: Frame) -> Floats:
    """For each beam. Corners are where bars fork, and where one meets a wider eye."""
    beams = frame.beams
    widths = beams.sections.width
    leaving = np.outer(beams.directions, (1, -1))
    balance = np.zeros(len(beams.nodes), dtype=complex)
    np.add.at(balance, beams.ends, leaving)
    is_fork = (np.bincount(beams.ends.ravel()) > 1) & (abs(balance) > _STRAIGHT_RAD)
    outsides = np.zeros(len(beams.nodes))
    outsides[: len(frame.eyes)] = [eye.outside for eye in frame.eyes.values()]
    steps = np.maximum(outsides[beams.ends].max(axis=1) - widths, 0) / 2
    at_shoulder = 1 + _SHOULDER * np.sqrt(steps / FILLET)
    at_fork = _FORK_FACTOR * (FILLET / widths) ** _FORK_POWER
    return np.maximum(at_shoulder, at_fork * is_fork[beams.ends].any(axis=1))


def _on_rim(frame: Frame, loads: Floats, pin: int, eye: Eye) -> float:
    """Arrays are (face, case)."""
    thickness = frame.beams.sections.thickness
    wrenches = loads[6 * pin : 6 * pin + 6].T
    # A pressure that changes evenly along the bore peaks as if from two forces a third apart.
    at_faces = abs(edge_forces(wrenches, length=thickness, lever=1 / 3))
    pressure = 2 * at_faces / (thickness * eye.hole)
    bearing = _BEARING * (thickness / eye.hole) ** _DEEP_BORE_POWER * pressure

    left = 1 - eye.hole / eye.outside
    open_hole = (2 + left**3) / left  # Heywood's factor, on the whole section
    in_bars, bypass = _beside_hole(frame, loads, pin, eye)
    force = np.hypot(wrenches[:, 0], wrenches[:, 1])
    ring = _RING * force / (thickness * (eye.outside - eye.hole))
    stress = np.hypot(bearing, _FROM_BAR * open_hole * in_bars) + ring + _BYPASS * bypass
    core = frame.beams.core
    thinness = max(_FIRM_RIM_MM / (core.wall_round(eye) + core.skin), 1)
    return float(stress.max()) * thinness**_THIN_RIM_POWER


def _beside_hole(frame: Frame, loads: Floats, pin: int, eye: Eye) -> tuple[Floats, Floats]:
    """(face, case): the most stress in a bar at that pin, and the most that two bars share."""
    beams = frame.beams
    sections = beams.sections
    own, ends = np.nonzero(beams.ends == pin)
    to_middles = np.outer((0.5 - ends) * beams.lengths[own], (1.0, 0, 0))
    at_pin = shift(to_middles) @ frame.inner_wrenches[own]
    tension, _, _, _, out_of_plane, in_plane = (
        at_pin * sections.stress_per_load[own, :, None] @ loads
    ).swapaxes(0, 1)
    # On the rim, a twist bends the eye as a moment across the bar would.
    twist = at_pin[:, 3] * sections.stress_per_load[own, 4, None] @ loads
    widths = sections.width[own, None]
    widening = np.minimum(widths / eye.outside, 1) ** 3
    in_plane_on_rim = abs(in_plane) * widening * eye.hole / widths
    along = np.stack([tension + out_of_plane, tension - out_of_plane])
    in_bars = np.sqrt((abs(along) + _IN_PLANE * in_plane_on_rim) ** 2 + 3 * twist**2)

    bypass = np.zeros((2, loads.shape[1]))
    for first, second in zip(*np.triu_indices(len(own), k=1), strict=True):
        pair = along[:, [first, second]]
        shared = np.where(pair.prod(axis=1) > 0, abs(pair).min(axis=1), 0)
        in_line = abs((beams.directions[own[first]] / beams.directions[own[second]]).real)
        bypass = np.maximum(bypass, in_line * shared)
    return in_bars.max(axis=1), bypass
