"""What printing errors and the joints' clearances do to a leg."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from strandbeest.arguments import checked_types
from strandbeest.arrays import Floats, Points
from strandbeest.catalogue.hardware import FITS_MM
from strandbeest.design.design import Design
from strandbeest.design.load import change_design
from strandbeest.errors import InputError, require_between
from strandbeest.linkage.batch import measure_paths, sizes_of
from strandbeest.linkage.definition import AXIS, FRAME, Hole, Linkage
from strandbeest.linkage.jam import worst_play_mm
from strandbeest.linkage.slack import leg_slack
from strandbeest.linkage.solver import Motion, whole_turn

MOST_SAMPLES = 2_000_000
_FIGURES = (
    "width_mm",
    "height_mm",
    "stance_fraction",
    "stride_mm",
    "min_transmission_deg",
    "jam_margin_mm",
    "leg_height_mm",
)
_AT_ONCE = 32_768
_SAFE_SHARE = 0.999
_BEAM_DEG = 20
"""Three pins within this angle of a line make a beam. Their distances would triple any error."""


@dataclass(frozen=True)
class Spread:
    mean: float
    std: float
    low: float
    high: float


@dataclass(frozen=True)
class JointEffect:
    joint: str
    clearance_mm: float
    foot_error_mm: float
    loosest_fit: str | None = None


@dataclass(frozen=True)
class Tolerance:
    samples: int
    jam_probability: float
    jam_interval: tuple[float, float]
    jam_probability_without_play: float
    spread: dict[str, Spread]
    joints: list[JointEffect]


@checked_types
def tolerance(
    design: Design,
    samples: int = 100_000,
    length_error_mm: float = 0.2,
    hole_error_mm: float = 0.1,
    seed: int = 0,
) -> Tolerance:
    """Errors are uniform within plus or minus the amount given. A hole's is on its diameter."""
    require_between("samples", samples, 1, MOST_SAMPLES)
    require_between("length_error_mm", length_error_mm, 0, 5)
    require_between("hole_error_mm", hole_error_mm, 0, 1)
    require_between("seed", seed, 0, 2**32)
    linkage, lengths = _with_beams_as_offsets(design)
    random = np.random.default_rng(seed)
    levers, clearances = (
        _levers(linkage, design.turn),
        np.array([[design.hole_clearances[hole]] for hole in linkage.holes]),
    )
    tight_margins, turning = [], []
    for start in range(0, samples, _AT_ONCE):
        sizes = sizes_of(linkage, lengths, min(_AT_ONCE, samples - start))
        sizes += random.uniform(-length_error_mm, length_error_mm, sizes.shape)
        tight_margins.append(np.nan_to_num(measure_paths(linkage, sizes, 1)["margins"], nan=-1))
        shape = (len(clearances), sizes.shape[1])
        radii = np.maximum(0, clearances + random.uniform(-hole_error_mm, hole_error_mm, shape)) / 2
        seats = random.uniform(0, 2 * np.pi, shape).astype(np.float32)
        sizes += levers.real @ (radii * np.cos(seats)) + levers.imag @ (radii * np.sin(seats))
        found = measure_paths(linkage, sizes, 1)
        turning.append(np.array([found[name] for name in _FIGURES])[:, found["jammed_pin"] < 0])
    margins, figures = np.hstack(tight_margins), np.hstack(turning)
    jams = samples - figures.shape[1]
    return Tolerance(
        samples,
        jams / samples,
        _wilson_interval(jams, samples),
        float((margins <= 0).any(axis=0).mean()),
        {
            name: _spread(values)
            for name, values in zip(_FIGURES, figures, strict=True)
            if len(values)
        },
        _with_loosest_fits(
            design, _ranked_joints(design), np.quantile(margins, 1 - _SAFE_SHARE, axis=1)
        ),
    )


def _with_beams_as_offsets(design: Design) -> tuple[Linkage, dict[str, float]]:
    """The same leg, with each pin that is nearly in line on its link placed along and left of that line.

    A printer puts such a hole a little out of place. Errors in its two distances would bend the whole link.
    """
    linkage = design.linkage
    rules = dict(linkage.pins)
    lengths = dict(design.lengths)
    for pin, rule in linkage.pins.items():
        if not rule.distances or not linkage.is_rigid(pin):
            continue
        start, end, place = (design.turn.pins[each][0] for each in (*rule.base, pin))
        corner = np.angle((start - place) / (end - place))
        if abs(np.sin(corner)) < np.sin(np.radians(_BEAM_DEG)):
            offset = (place - start) * abs(end - start) / (end - start)
            names = {"along": f"{pin} along", "left": f"{pin} left"}
            lengths[names["along"]] = offset.real
            lengths[names["left"]] = offset.imag
            rules[pin] = rule.model_copy(update={"distances": None, "side": None, **names})
    return linkage.model_copy(update={"pins": rules}), lengths


def _levers(linkage: Linkage, turn: Motion) -> Points:
    """(size, hole): the direction, in the hole's own body, in which a shift of its pin lengthens that size."""
    rows: list[dict[Hole, complex]] = [{}]
    for _ in linkage.pivots:
        rows += [{(FRAME, AXIS): -1}, {(FRAME, AXIS): -1j}]
    for pin, rule in linkage.pins.items():
        for end in rule.base:
            if (
                not rule.distances
            ):  # an offset from a line, which only its own pin's play moves to speak of
                rows.append(
                    {
                        (linkage.bodies_with(pin, *rule.base)[0], pin): 1
                        if end == rule.base[0]
                        else 1j
                    }
                )
                continue
            body = linkage.bodies_with(pin, end)[0]
            places = turn.shape(body)
            outward = (places[pin] - places[end]) / abs(places[pin] - places[end])
            rows.append({(body, pin): outward, (body, end): -outward})
    return np.array([[row.get(hole, 0) for hole in linkage.holes] for row in rows], dtype=complex)


def _spread(values: Floats) -> Spread:
    values = values.astype(float)
    return Spread(
        float(values.mean()), float(values.std()), *np.quantile(values, [0.025, 0.975]).tolist()
    )


def _wilson_interval(hits: int, count: int) -> tuple[float, float]:
    from scipy.stats import binomtest

    interval = binomtest(hits, count).proportion_ci(0.95, method="wilson")
    return float(interval.low), float(interval.high)


def _ranked_joints(design: Design) -> list[JointEffect]:
    motion = design.motion(whole_turn(120))
    slack = leg_slack(motion, design.hole_clearances)
    linkage = design.linkage
    errors_mm = dict.fromkeys(linkage.joints, 0.0)
    for sole in linkage.soles:
        furthest = slack[linkage.link_of(sole)].furthest(motion.pins[sole])
        by_hole = dict(zip(linkage.holes, furthest.T, strict=True))
        for name, joint in linkage.joints.items():
            moved = sum(by_hole.get((body, joint.pin), 0) for body in (joint.parent, joint.child))
            errors_mm[name] = max(errors_mm[name], float(np.sqrt(np.mean(moved**2))))
    effects = [
        JointEffect(name, clearance_mm=design.fits[name].clearance_mm, foot_error_mm=error_mm)
        for name, error_mm in errors_mm.items()
    ]
    return sorted(effects, key=lambda effect: -effect.foot_error_mm)


def _with_loosest_fits(
    design: Design, ranked: list[JointEffect], safe_margins: Floats
) -> list[JointEffect]:
    def is_safe(fits: Mapping[str, str]) -> bool:
        try:
            holes = change_design(
                design, {f"joints.{name}.clearance": fit for name, fit in fits.items()}
            ).hole_clearances
        except InputError:  # the links are too narrow for such a hole
            return False
        return bool(
            np.all(
                [worst_play_mm(design.linkage, dyad, holes) for dyad in design.linkage.dyads]
                < safe_margins
            )
        )

    closest, *looser = FITS_MM
    fits = dict.fromkeys(design.fits, closest)
    if not is_safe(fits):
        return ranked
    for fit in looser:
        for effect in reversed(ranked):
            if is_safe(trial := fits | {effect.joint: fit}):
                fits = trial
    return [replace(effect, loosest_fit=fits[effect.joint]) for effect in ranked]
