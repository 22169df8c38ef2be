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
from strandbeest.linkage.path import VARYING_FIGURES
from strandbeest.linkage.slack import leg_slack
from strandbeest.linkage.solver import Motion, whole_turn

MOST_SAMPLES = 2_000_000
_MOST_LENGTH_ERROR_MM = 5
_MOST_HOLE_ERROR_MM = 1
_MOST_SEED = 2**32
_AT_ONCE = 32_768
"""Legs drawn in one batch. Another size would give each seed other legs."""
_BAND_MM = 1
"""The foot counts as on the ground this near its lowest point, as `foot_path` has by default."""
_JAMMED_MARGIN_MM = -1
"""Stands in for the margin of a dyad that hangs on a jammed one, and so has none."""
_SAFE_SHARE = 0.999
"""A fit is safe if this share of the legs have room for its play."""
_CONFIDENCE = 0.95
_SPREAD_QUANTILES = (0.025, 0.975)
_RANKING_ANGLES = 120
"""The crank angles over which a joint's effect on the foot is averaged."""
_BEAM_DEG = 20
"""Three pins within this angle of a line make a beam. Their distances would triple any error."""


@dataclass(frozen=True)
class Spread:
    """How one path figure varies over the legs that turn, in that figure's unit."""

    mean: float
    std: float
    low: float
    """The 2.5th percentile."""
    high: float
    """The 97.5th percentile."""


@dataclass(frozen=True)
class JointEffect:
    """What the play in one joint does."""

    joint: str
    clearance_mm: float
    """As the design has it, on the diameter."""
    foot_error_mm: float
    """How far its play alone can move a foot or a toe, as a root mean square over a turn."""
    loosest_fit: str | None = None
    """Safe together with the other joints' loosest fits. None if even close fits are too loose."""


@dataclass(frozen=True)
class Tolerance:
    """What `tolerance` found."""

    samples: int
    """How many legs were drawn."""
    jam_probability: float
    """That one leg cannot make a whole turn."""
    jam_interval: tuple[float, float]
    """The 95% Wilson interval of that probability."""
    jam_probability_without_play: float
    """From the length errors alone."""
    spread: dict[str, Spread]
    """For each path figure of the first foot. It is empty if no leg turns."""
    joints: list[JointEffect]
    """Every joint, with the greatest effect on the foot first."""


@dataclass(frozen=True)
class _Legs:
    """The measurements of the legs that were drawn."""

    tight_margins_mm: Floats
    """(dyad, leg): the jam margins with the length errors alone."""
    figures: Floats
    """(figure, leg): the `VARYING_FIGURES` of those that turn with the play too."""


@checked_types
def tolerance(
    design: Design,
    samples: int = 100_000,
    length_error_mm: float = 0.2,
    hole_error_mm: float = 0.1,
    seed: int = 0,
) -> Tolerance:
    """Draw legs with random printing errors, and see how often they jam and how their paths vary.

    Errors are uniform and independent. Each pin rests against its hole, in a random direction.

    Args:
        design: The walker whose leg is drawn.
        samples: How many legs, from 1 to 2 million.
        length_error_mm: The most that a length is out by, either way. Up to 5.
        hole_error_mm: The most that a hole's diameter is out by, either way. Up to 1.
        seed: The same seed gives the same result.

    Returns:
        The chance of a jam, the spread of the path figures, and each joint's loosest safe fit.

    Raises:
        InputError: An argument is out of range.
    """
    require_between("samples", samples, low=1, high=MOST_SAMPLES)
    require_between("length_error_mm", length_error_mm, low=0, high=_MOST_LENGTH_ERROR_MM)
    require_between("hole_error_mm", hole_error_mm, low=0, high=_MOST_HOLE_ERROR_MM)
    require_between("seed", seed, low=0, high=_MOST_SEED)
    legs = _draw_legs(
        design,
        samples=samples,
        length_error_mm=length_error_mm,
        hole_error_mm=hole_error_mm,
        seed=seed,
    )
    turning = legs.figures.shape[1]
    jams = samples - turning
    spread = {}
    if turning:
        spread = {
            name: _spread(row) for name, row in zip(VARYING_FIGURES, legs.figures, strict=True)
        }
    jams_without_play = (legs.tight_margins_mm <= 0).any(axis=0)
    safe_margins_mm = np.quantile(legs.tight_margins_mm, 1 - _SAFE_SHARE, axis=1)
    return Tolerance(
        samples=samples,
        jam_probability=jams / samples,
        jam_interval=_wilson_interval(hits=jams, count=samples),
        jam_probability_without_play=float(jams_without_play.mean()),
        spread=spread,
        joints=_with_loosest_fits(design, _ranked_joints(design), safe_margins_mm),
    )


def _draw_legs(
    design: Design, samples: int, length_error_mm: float, hole_error_mm: float, seed: int
) -> _Legs:
    linkage, lengths = _with_beams_as_offsets(design)
    levers = _levers(linkage, design.turn)
    clearances_mm = np.array([[design.hole_clearances[hole]] for hole in linkage.holes])
    random = np.random.default_rng(seed)
    tight_margins = []
    turning_figures = []
    for start in range(0, samples, _AT_ONCE):
        count = min(_AT_ONCE, samples - start)
        sizes = sizes_of(linkage, lengths, count)
        sizes += random.uniform(-length_error_mm, length_error_mm, sizes.shape)
        tight = measure_paths(linkage, sizes, _BAND_MM)
        tight_margins.append(np.nan_to_num(tight["margins"], nan=_JAMMED_MARGIN_MM))

        sizes += _draw_play(random, levers, clearances_mm, hole_error_mm=hole_error_mm, count=count)
        loose = measure_paths(linkage, sizes, _BAND_MM)
        turns = loose["jammed_pin"] < 0
        turning_figures.append(np.array([loose[name][turns] for name in VARYING_FIGURES]))
    return _Legs(tight_margins_mm=np.hstack(tight_margins), figures=np.hstack(turning_figures))


def _draw_play(
    random: np.random.Generator,
    levers: Points,
    clearances_mm: Floats,
    hole_error_mm: float,
    count: int,
) -> Floats:
    """(size, leg): how much each size grows when every pin rests against the side of its hole.

    It is worked in single precision, which is quicker and is all that the sizes hold.
    """
    shape = (len(clearances_mm), count)
    gaps_mm = random.uniform(-hole_error_mm, hole_error_mm, shape).astype(np.float32)
    gaps_mm += clearances_mm.astype(np.float32)
    radii_mm = np.maximum(0, gaps_mm) / 2
    directions = random.uniform(0, 2 * np.pi, shape).astype(np.float32)
    from_x = levers.real.astype(np.float32) @ (radii_mm * np.cos(directions))
    from_y = levers.imag.astype(np.float32) @ (radii_mm * np.sin(directions))
    return from_x + from_y


def _with_beams_as_offsets(design: Design) -> tuple[Linkage, dict[str, float]]:
    """The same leg, with each pin that is nearly in line on its link placed relative to that line.

    A printer puts such a hole a little out of place. Errors in its two distances would bend the
    whole link.
    """
    linkage = design.linkage
    rules = dict(linkage.pins)
    lengths = dict(design.lengths)
    for pin, rule in linkage.pins.items():
        if not rule.distances or not linkage.is_rigid(pin):
            continue
        start, end = (design.turn.pins[each][0] for each in rule.base)
        place = design.turn.pins[pin][0]
        corner = np.angle((start - place) / (end - place))
        is_beam = abs(np.sin(corner)) < np.sin(np.radians(_BEAM_DEG))
        if not is_beam:
            continue
        offset = (place - start) * abs(end - start) / (end - start)
        along = f"{pin} along"
        left = f"{pin} left"
        lengths[along] = offset.real
        lengths[left] = offset.imag
        as_offset = {"distances": None, "side": None, "along": along, "left": left}
        rules[pin] = rule.model_copy(update=as_offset)
    return linkage.model_copy(update={"pins": rules}), lengths


def _levers(linkage: Linkage, turn: Motion) -> Points:
    """(size, hole): the direction in which a shift of the hole's pin lengthens that size.

    Each direction is in the frame of the hole's own body. The sizes are those of `sizes_of`.
    """
    rows: list[dict[Hole, complex]] = [{}]  # no play changes the crank
    for _ in linkage.pivots:
        rows.append({(FRAME, AXIS): -1})
        rows.append({(FRAME, AXIS): -1j})
    for pin, rule in linkage.pins.items():
        if rule.distances:
            for end in rule.base:
                body = linkage.bodies_with(pin, end)[0]
                places = turn.shape(body)
                arm = places[pin] - places[end]
                outward = arm / abs(arm)
                rows.append({(body, pin): outward, (body, end): -outward})
        else:
            # An offset from a line, which only its own pin's play moves to speak of.
            body = linkage.bodies_with(pin, *rule.base)[0]
            rows.append({(body, pin): 1})
            rows.append({(body, pin): 1j})
    levers = np.zeros((len(rows), len(linkage.holes)), dtype=complex)
    for size, row in enumerate(rows):
        levers[size] = [row.get(hole, 0) for hole in linkage.holes]
    return levers


def _spread(values: Floats) -> Spread:
    values = values.astype(float)
    low, high = np.quantile(values, _SPREAD_QUANTILES).tolist()
    return Spread(mean=float(values.mean()), std=float(values.std()), low=low, high=high)


def _wilson_interval(hits: int, count: int) -> tuple[float, float]:
    from scipy.stats import binomtest

    interval = binomtest(k=hits, n=count).proportion_ci(_CONFIDENCE, method="wilson")
    return float(interval.low), float(interval.high)


def _ranked_joints(design: Design) -> list[JointEffect]:
    motion = design.motion(whole_turn(_RANKING_ANGLES))
    slack = leg_slack(motion, design.hole_clearances)
    linkage = design.linkage
    errors_mm = dict.fromkeys(linkage.joints, 0.0)
    for sole in linkage.soles:
        furthest = slack[linkage.link_of(sole)].furthest(motion.pins[sole])
        by_hole = dict(zip(linkage.holes, furthest.T, strict=True))
        for name, joint in linkage.joints.items():
            in_parent = by_hole.get((joint.parent, joint.pin), 0)
            in_child = by_hole.get((joint.child, joint.pin), 0)
            mean_square = np.mean((in_parent + in_child) ** 2)
            errors_mm[name] = max(errors_mm[name], float(np.sqrt(mean_square)))
    effects = [
        JointEffect(joint=name, clearance_mm=design.fits[name].clearance_mm, foot_error_mm=error_mm)
        for name, error_mm in errors_mm.items()
    ]
    return sorted(effects, key=lambda effect: -effect.foot_error_mm)


def _with_loosest_fits(
    design: Design, ranked: list[JointEffect], safe_margins_mm: Floats
) -> list[JointEffect]:
    """Loosen the joints a fit at a time, from the least effect up, while the leg stays safe."""
    closest, *looser = FITS_MM
    fits = dict.fromkeys(design.fits, closest)
    if not _is_safe(design, fits, safe_margins_mm):
        return ranked
    for fit in looser:
        for effect in reversed(ranked):
            trial = fits | {effect.joint: fit}
            if _is_safe(design, trial, safe_margins_mm):
                fits = trial
    return [replace(effect, loosest_fit=fits[effect.joint]) for effect in ranked]


def _is_safe(design: Design, fits: Mapping[str, str], safe_margins_mm: Floats) -> bool:
    """Whether, with those fits, the play round each dyad's loop is under that dyad's margin."""
    changes = {f"joints.{name}.clearance": fit for name, fit in fits.items()}
    try:
        clearances = change_design(design, changes).hole_clearances
    except InputError:  # the links are too narrow for such a hole
        return False
    linkage = design.linkage
    plays_mm = np.array([worst_play_mm(linkage, dyad, clearances) for dyad in linkage.dyads])
    return bool(np.all(plays_mm < safe_margins_mm))
