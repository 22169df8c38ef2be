"""Measuring a gait from its motion."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace

import numpy as np

from strandbeest.arrays import Floats, Points
from strandbeest.robot.kinematics import Pose
from strandbeest.robot.robot import Shape
from strandbeest.sim.forces import foot_depths, foot_slides
from strandbeest.sim.rollout import Rollout

SETTLING_CYCLES = 4
MEASURED_CYCLES = 4
CYCLES = SETTLING_CYCLES + MEASURED_CYCLES

_LEAST_SIDEWAYS_M = 1e-6
"""Keeps the straightness finite for a gait that never strays."""
_LEAST_FORWARD_M = 1e-3
"""Keeps the slip finite for a gait that goes nowhere."""
_MOST_CLEARANCE_M = 1e3
"""The clearance of a robot that has no capsule to keep off the ground."""
_ROUNDING_SAMPLES = 1e-9
"""A period this little short of a whole number of samples counts as that number."""


@dataclass(frozen=True, eq=False)
class Motion:
    """A run of a gait, over `CYCLES` periods."""

    rollout: Rollout
    period_s: float


@dataclass(frozen=True, kw_only=True)
class GaitFigures:
    """`FoundGait` and `LizardGait` explain them."""

    speed_m_s: float
    stability_error_m: float
    lowest_body_m: float
    straightness: float
    foot_lift_m: float
    duty: float
    clearance_m: float
    slip_share: float
    flight_share: float

    @classmethod
    def of(cls, row: Mapping[str, float]) -> "GaitFigures":
        """From a stored trial, which has other columns too."""
        return cls(**{each.name: row[each.name] for each in fields(cls)})


@dataclass(frozen=True, kw_only=True)
class _Travel:
    forward_m: float
    """Along the wanted line or circle."""
    sideways_m: float
    """The furthest from it."""


def gait_figures(motion: Motion, turn_radius_m: float | None = None) -> GaitFigures:
    """Over the measured cycles, but the body's height counts from the start.

    A positive radius turns left.
    """
    whole = motion.rollout
    per_cycle = motion.period_s / whole.interval
    first = round(SETTLING_CYCLES * per_cycle)
    last = round(CYCLES * per_cycle)
    measured = replace(whole, samples=whole.samples.rows(slice(first, last + 1)))

    main_body = whole.robot.bodies[0]
    x, y, z = whole.base.point(main_body.inertia.centre).T
    ground = whole.terrain.surface(x, y)[0] if whole.terrain else 0
    travel = _travel(x + 1j * y, first=first, per_cycle=round(per_cycle), radius=turn_radius_m)

    foot_heights = -foot_depths(measured)  # (foot, sample)
    is_down = foot_heights <= 0
    is_flying = ~is_down.any(axis=0)
    slides = foot_slides(measured) * is_down[:, 1:]
    longest_slide_m = slides.sum(axis=1).max()
    return GaitFigures(
        speed_m_s=travel.forward_m / (MEASURED_CYCLES * motion.period_s),
        stability_error_m=stability_error(measured, per_cycle),
        lowest_body_m=float((z - ground).min()),
        straightness=travel.forward_m / max(travel.sideways_m, _LEAST_SIDEWAYS_M),
        foot_lift_m=float(foot_heights.max(axis=1).min()),
        duty=float(is_down.mean(axis=1).min()),
        clearance_m=_clearance(measured),
        slip_share=float(longest_slide_m / max(travel.forward_m, _LEAST_FORWARD_M)),
        flight_share=float(is_flying.mean()),
    )


def stability_error(rollout: Rollout, per_cycle: float) -> float:
    """The root mean square change in pose over one period, which is `per_cycle` samples."""
    poses = _distances_from_main_body(rollout)
    # A period on may fall between two samples.
    whole_samples = int(per_cycle + _ROUNDING_SAMPLES)
    fraction = max(0.0, per_cycle - whole_samples)
    just_before = poses[:, whole_samples:-1]
    just_after = poses[:, whole_samples + 1 :]
    later = just_before * (1 - fraction) + just_after * fraction
    changes = later - poses[:, : later.shape[1]]
    return float(np.sqrt(np.mean(changes**2)))


def _distances_from_main_body(rollout: Rollout) -> Floats:
    """(part, sample), between centres of mass. Only a body with colliders counts as a part."""
    bodies = [body for body in rollout.robot.bodies if body.colliders]
    main, *parts = [rollout.poses[body.name].point(body.inertia.centre) for body in bodies]
    return np.linalg.norm(np.array(parts) - main, axis=2)


def _travel(track: Points, *, first: int, per_cycle: int, radius: float | None) -> _Travel:
    """From the `first` sample on. A circle goes on as the last settling cycle went."""
    last = first + MEASURED_CYCLES * per_cycle
    moved = track[first : last + 1] - track[first]
    if radius is None:
        return _Travel(
            forward_m=float(moved[-1].real),
            sideways_m=float(abs(moved.imag).max()),
        )
    chord = track[first] - track[first - per_cycle]
    sine_of_half_arc = np.clip(abs(chord) / (2 * radius), -1, 1)
    heading = np.angle(chord) + np.arcsin(sine_of_half_arc)
    centre = 1j * radius * np.exp(1j * heading)
    spokes = moved - centre
    angles = np.unwrap(np.angle(spokes))
    turned = angles[-1] - angles[0]
    off_circle = abs(abs(spokes) - abs(radius))
    return _Travel(forward_m=float(turned * radius), sideways_m=float(off_circle.max()))


def _clearance(rollout: Rollout) -> float:
    """The least height of any capsule that has no foot and should not drag."""
    robot = rollout.robot
    lowest = _MOST_CLEARANCE_M
    for body in robot.bodies:
        may_drag = not body.friction
        if may_drag or robot.feet_on(body.name):
            continue
        for shape in body.colliders:
            if shape.kind == "capsule":
                lowest = min(lowest, _least_height(shape, rollout.poses[body.name]))
    return lowest


def _least_height(capsule: Shape, pose: Pose) -> float:
    radius, length = capsule.size
    heights = []
    for along in (-length / 2, length / 2):
        end = capsule.body_from_shape[:3] @ (0, 0, along, 1)
        heights.append(float(pose.point(end)[:, 2].min()))
    return min(heights) - radius
