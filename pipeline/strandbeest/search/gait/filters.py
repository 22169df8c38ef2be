"""Judging a gait from its motion: the filters that it must pass, and its stability error."""

from dataclasses import dataclass, replace

import numpy as np

from strandbeest.arrays import Points
from strandbeest.robot.kinematics import Pose
from strandbeest.sim.forces import foot_depths, foot_slides
from strandbeest.sim.rollout import Rollout

SETTLING_CYCLES, MEASURED_CYCLES = 4, 4
CYCLES = SETTLING_CYCLES + MEASURED_CYCLES


@dataclass(frozen=True)
class Filters:
    """The least or the most that each figure of the same name may be. None is no filter."""

    speed_m_s: float
    lowest_body_m: float
    straightness: float
    """Forward travel over sideways deviation."""
    foot_lift_m: float | None = None
    duty: float | None = None
    clearance_m: float | None = None
    slip_share: float | None = None
    flight_share: float | None = None

    def shortfalls(self, figures: dict[str, float], spare: float = 0) -> dict[str, float]:
        """For each filter that fails, by what share. `spare` asks for that share more."""
        found = {}
        for name, bound in vars(self).items():
            if bound is not None:
                sign = -1 if name.endswith("share") else 1
                found[name] = sign * (bound * (1 + sign * spare) - figures[name]) / (bound or 0.1)
        return {name: shortfall for name, shortfall in found.items() if shortfall > 0}


def gait_figures(
    whole: Rollout, period_s: float, turn_radius_m: float | None = None
) -> dict[str, float]:
    """Over the measured cycles; but the body's height counts from the start. A positive radius turns left."""
    per_cycle = period_s / whole.interval
    first = round(SETTLING_CYCLES * per_cycle)
    rollout = replace(
        whole, samples=whole.samples.rows(slice(first, round(CYCLES * per_cycle) + 1))
    )
    centre = whole.base.point(whole.robot.bodies[0].inertia.centre)
    forward, sideways = _progress(
        centre[:, 0] + 1j * centre[:, 1], first, round(per_cycle), turn_radius_m
    )
    ground = whole.terrain.surface(centre[:, 0], centre[:, 1])[0] if whole.terrain else 0
    heights = -foot_depths(rollout)
    down = heights <= 0
    return {
        "speed_m_s": forward / (MEASURED_CYCLES * period_s),
        "stability_error_m": stability_error(rollout, per_cycle),
        "lowest_body_m": float((centre[:, 2] - ground).min()),
        "straightness": forward / max(sideways, 1e-6),
        "foot_lift_m": float(heights.max(axis=1).min()),
        "duty": float(down.mean(axis=1).min()),
        "clearance_m": _clearance(rollout),
        "slip_share": float(
            (foot_slides(rollout) * down[:, 1:]).sum(axis=1).max() / max(forward, 1e-3)
        ),
        "flight_share": float((~down.any(axis=0)).mean()),
    }


def stability_error(rollout: Rollout, per_cycle: float) -> float:
    """The root mean square change in pose over one period. A pose is each part's distance from the main body."""
    main, *parts = (
        rollout.poses[body.name].point(body.inertia.centre)
        for body in rollout.robot.bodies
        if body.colliders
    )
    poses = np.linalg.norm(np.array(parts) - main, axis=2)
    whole, share = int(per_cycle + 1e-9), max(0.0, per_cycle - int(per_cycle + 1e-9))
    later = poses[:, whole:-1] * (1 - share) + poses[:, whole + 1 :] * share
    return float(np.sqrt(np.mean((later - poses[:, : later.shape[1]]) ** 2)))


def _progress(
    track: Points, first: int, per_cycle: int, radius: float | None
) -> tuple[float, float]:
    """Along the wanted line or circle, and the furthest from it. The circle goes on as the last settling cycle went."""
    moved = track[first : first + MEASURED_CYCLES * per_cycle + 1] - track[first]
    if radius is None:
        return float(moved[-1].real), float(abs(moved.imag).max())
    chord = track[first] - track[first - per_cycle]
    heading = np.angle(chord) + np.arcsin(np.clip(abs(chord) / (2 * radius), -1, 1))
    spokes = moved - 1j * radius * np.exp(1j * heading)
    turned = np.unwrap(np.angle(spokes))
    return float((turned[-1] - turned[0]) * radius), float(abs(abs(spokes) - abs(radius)).max())


def _clearance(rollout: Rollout) -> float:
    """The least height of any capsule that has no foot and should not drag."""
    robot, lowest = rollout.robot, 1e3
    for body in robot.bodies:
        pose: Pose = rollout.poses[body.name]
        may_touch = not body.friction or any(foot.body == body.name for foot in robot.feet)
        for shape in (each for each in body.colliders if each.kind == "capsule" and not may_touch):
            for end in (-0.5, 0.5):
                tip = shape.body_from_shape[:3] @ (0, 0, end * shape.size[1], 1)
                lowest = min(lowest, float(pose.point(tip)[:, 2].min()) - shape.size[0])
    return lowest
