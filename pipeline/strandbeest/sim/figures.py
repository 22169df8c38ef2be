"""The figures of a run. They are worked out here, once, whichever engine made it."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import uniform_filter1d

from strandbeest.linkage.solver import Floats
from strandbeest.sim.rollout import GRAVITY, Rollout

PEAK_WINDOW_S = 0.02
"""Raw peaks grow without limit as the step shrinks, so peaks are of a running mean."""
_FALLEN_DEG = 45


@dataclass(frozen=True)
class Figures:
    """Bob, torques and cost of transport leave out the first crank turn, unless the run ends within it."""

    engine: str
    seconds: float
    distance_m: float
    yaw_deg: float
    upright: bool
    bob_mm: float
    max_loop_gap_mm: float | None
    mean_torque_nm: float
    peak_torque_nm: float
    cost_of_transport: float | None
    stepping_cpu_s: float


def measure(rollout: Rollout) -> Figures:
    position, steady = rollout.base.position, steady_start(rollout)
    torque = smoothed(rollout, rollout.samples.motor_torque)[steady + 1 :]
    work = np.maximum(torque * np.diff(rollout.motor_angle[steady:], axis=0), 0).sum()
    steady_distance = float(np.linalg.norm((position[-1] - position[steady])[:2]))
    weight = rollout.robot.mass * GRAVITY
    return Figures(
        engine=rollout.engine,
        seconds=round(float(rollout.time[-1]), 9),
        distance_m=float(np.linalg.norm((position[-1] - position[0])[:2])),
        yaw_deg=float(np.degrees(rollout.yaw[-1] - rollout.yaw[0])),
        upright=bool(rollout.base.rotation[:, 2, 2].min() > np.cos(np.radians(_FALLEN_DEG))),
        bob_mm=float(np.ptp(position[steady:, 2]) * 1000),
        max_loop_gap_mm=float(loop_gaps(rollout).max(initial=0) * 1000),
        mean_torque_nm=float(abs(torque).mean()),
        peak_torque_nm=float(abs(torque).max()),
        cost_of_transport=float(work / (weight * steady_distance)) if steady_distance > 1e-3 else None,
        stepping_cpu_s=rollout.stepping_cpu_s,
    )


def steady_start(rollout: Rollout) -> int:
    """The sample at which the faster crank has made its first turn, if a fair part of the run is left by then."""
    turned = abs(rollout.motor_angle).max(axis=1) >= 2 * np.pi
    first = int(turned.argmax())
    return first if first < 0.9 * (len(turned) - 1) else 0


def smoothed(rollout: Rollout, values: Floats) -> Floats:
    return uniform_filter1d(values, max(1, round(PEAK_WINDOW_S / rollout.interval)), axis=0, mode="nearest")


def loop_gaps(rollout: Rollout) -> Floats:
    """(closure, sample): how far apart the two halves of each loop's last joint are."""
    poses = rollout.poses
    gaps = [poses[c.first].point(c.on_first) - poses[c.second].point(c.on_second) for c in rollout.robot.closures]
    return np.linalg.norm(gaps, axis=-1)
