"""Measuring one set of lengths: first from its motion alone, and then by planning its kit and walking it."""

from collections.abc import Mapping
from dataclasses import asdict

import numpy as np
from strandbeest_parts.crank import NEAREST_PINS

from strandbeest.arrays import Points
from strandbeest.design.design import Design
from strandbeest.design.load import change_design
from strandbeest.linkage.jam import jam_margin_mm, worst_play_mm
from strandbeest.linkage.path import measure_path
from strandbeest.linkage.solver import Motion, solve, whole_turn
from strandbeest.search.optimize.goals import PATH_FIGURES

_ANGLES = whole_turn(360)
_SPARE_MM = 0.3
_KNEE_HEIGHT_MM = 6


def with_lengths(design: Design, lengths: Mapping[str, float]) -> Design:
    return change_design(design, {f"lengths.{name}": mm for name, mm in lengths.items()}).checked()


def path_figures(design: Design, motion: Motion, target: Points | None) -> dict[str, float]:
    measured = asdict(measure_path(motion, design.hole_clearances, 1, design.linkage.feet[0]))
    if target is not None:
        measured["fit_error_mm"] = fit_error_mm(motion.pins[design.linkage.feet[0]], target)
    return {name: measured[name] for name in PATH_FIGURES if name in measured}


def box_centre(points: Points) -> complex:
    return complex(points.real.max() + points.real.min(), points.imag.max() + points.imag.min()) / 2


def fit_error_mm(path: Points, target: Points) -> float:
    """The root mean square distance from the target's points to the path, with their bounding boxes centred alike."""
    path, target = path - box_centre(path), target - box_centre(target)
    steps, offsets = np.roll(path, -1) - path, target[:, None] - path
    along = np.clip((offsets * steps.conj()).real / np.maximum(abs(steps) ** 2, 1e-18), 0, 1)
    return float(np.sqrt(np.mean(abs(offsets - along * steps).min(axis=1) ** 2)))


def screen(
    design: Design, lengths: Mapping[str, float], target: Points | None
) -> tuple[dict[str, float], float]:
    """Path figures with estimates of the walk, and how many mm the leg is from being usable at all.

    `footing_mm` is how near a foot on the ground comes to the point under the crank. Near 0 the walker tips.
    """
    linkage = design.linkage
    motion = solve(linkage, {name: mm * design.file.scale for name, mm in lengths.items()}, _ANGLES)
    lack = max(0.0, NEAREST_PINS - motion.lengths[linkage.crank])
    for dyad in linkage.dyads:
        needed = worst_play_mm(linkage, dyad, design.hole_clearances) + _SPARE_MM
        lack += max(0.0, needed - np.nan_to_num(jam_margin_mm(motion, dyad), nan=-5).min())
    if lack or np.isnan(motion.pins[linkage.feet[0]]).any():
        return {}, lack or 5.0
    # Each foot is taken to carry its end of the walker while it is the lowest of its kind on the crank.
    bob, travel, nearest, ground = 0.0, 0.0, np.inf, np.inf
    for foot in linkage.feet:
        feet = np.array(
            [np.roll(motion.pins[foot], -round(phase)) for phase in design.pin_phases_deg]
        )
        lowest = feet.imag.argmin(axis=0), np.arange(len(_ANGLES))
        stance, steps = feet[lowest], (np.roll(feet, -1, axis=1) - feet).real[lowest]
        bob, travel = max(bob, np.ptp(stance.imag)), abs(steps.sum())
        nearest, ground = (
            min(nearest, (stance.real * np.sign(stance.real.mean())).min()),
            min(ground, stance.imag.max()),
        )
    knees = min(
        (motion.pins[pin].imag.min() for pin in linkage.screw_pins if pin not in linkage.soles),
        default=0,
    )
    knee_height = knees - ground + design.foot_radius_mm - design.file.links.width / 2
    estimates = {"bob_mm": float(bob), "distance_m": float(travel), "footing_mm": float(nearest)}
    return path_figures(design, motion, target) | estimates, max(0.0, _KNEE_HEIGHT_MM - knee_height)
