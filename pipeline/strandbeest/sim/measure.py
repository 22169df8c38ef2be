"""The figures of a run. They are worked out here, once, whichever engine made it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.ndimage import uniform_filter1d

from strandbeest.arrays import Floats
from strandbeest.errors import DivergedError
from strandbeest.sim.figures import Figures
from strandbeest.sim.forces import foot_depths, pin_forces, slip
from strandbeest.sim.rollout import GRAVITY, Rollout

PEAK_WINDOW_S = 0.02
"""Raw peaks grow without limit as the step shrinks, so peaks are of a running mean."""
_FALLEN_DEG = 45
_TORN_MM = 5


def measure(rollout: Rollout, refuse_torn: bool = True) -> Figures:
    figures, steady = body_figures(rollout), steady_start(rollout)
    landing = np.linalg.norm(
        smoothed(rollout, rollout.samples.foot_force)[steady + 1 :], axis=2
    ).max()
    figures = replace(
        figures,
        slip_mm=float(slip(rollout)[steady:].sum() * 1000),
        peak_foot_force_n=float(landing),
    )
    if shoe := rollout.robot.shoe:
        pressed = float(foot_depths(rollout)[:, steady:].max())
        figures = replace(
            figures, shoe_compression_mm=pressed * 1000, shoes_bottom_out=pressed > shoe.travel
        )
        if figures.shoes_bottom_out:
            figures.notes.append(
                "The shoes bottom out, which the model leaves out: bob and peak forces are not valid."
            )
    if rollout.samples.closure_force is None:
        return figures
    gaps = loop_gaps(rollout).max(axis=0) * 1000
    gaps[:-1][rollout.time[:-1] < PEAK_WINDOW_S] = (
        0  # slides first have to take up any axial offset
    )
    if refuse_torn and not gaps.max() < _TORN_MM:
        raise DivergedError.after(
            rollout.time[np.argmin(gaps < _TORN_MM)], rollout.engine, "a loop tore open"
        )
    forces = pin_forces(rollout)
    peaks = np.linalg.norm(
        smoothed(rollout, np.stack(list(forces.values()), axis=1))[steady + 1 :], axis=2
    ).max(axis=0)
    return replace(
        figures,
        max_loop_gap_mm=float(gaps.max()),
        pin_forces_n=dict(zip(forces, peaks.tolist(), strict=True)),
    )


def body_figures(rollout: Rollout) -> Figures:
    """The figures that need only the base and the motors."""
    position, steady = rollout.samples.base_position, steady_start(rollout)
    torque = smoothed(rollout, rollout.samples.motor_torque)[steady + 1 :]
    work = np.maximum(torque * np.diff(rollout.samples.motor_angle[steady:], axis=0), 0).sum()
    steady_distance = float(np.linalg.norm((position[-1] - position[steady])[:2]))
    weight = rollout.robot.mass * GRAVITY
    notes = {
        f"The walker left the map after {rollout.time[-1]:.2f} s, which ended the run.": rollout.left_map,
        "The run ended about its first crank turn or sooner, so the figures include starting up.": not steady,
    }
    return Figures(
        engine=rollout.engine,
        seconds=round(float(rollout.time[-1]), 9),
        mass_g=rollout.robot.mass * 1000,
        distance_m=float(np.linalg.norm((position[-1] - position[0])[:2])),
        yaw_deg=float(np.degrees(rollout.yaw[-1] - rollout.yaw[0])),
        upright=is_upright(rollout),
        left_map=rollout.left_map,
        bob_mm=float(np.ptp(position[steady:, 2]) * 1000),
        mean_torque_nm=float(abs(torque).mean()),
        peak_torque_nm=float(abs(torque).max()),
        torque_limit_nm=float(torque_limits(rollout)[steady + 1 :].mean()),
        cost_of_transport=float(work / (weight * steady_distance))
        if steady_distance > 1e-3
        else None,
        stepping_cpu_s=rollout.stepping_cpu_s,
        notes=[note for note, applies in notes.items() if applies],
    )


def stall_note(rollout: Rollout, speeds: Sequence[float]) -> str | None:
    """If a motor made under a quarter of the turns that these constant speeds ask for."""
    asked, made = np.array(speeds) * rollout.time[-1], rollout.samples.motor_angle[-1]
    share = (made[abs(asked) > 1] / asked[abs(asked) > 1]).min(initial=1)
    return (
        f"A motor stalled: it made {max(share, 0):.0%} of the turns asked of it."
        if share < 0.25
        else None
    )


def is_upright(rollout: Rollout) -> bool:
    _, x, y, _ = rollout.samples.base_quaternion.T
    return bool((1 - 2 * (x * x + y * y)).min() > np.cos(np.radians(_FALLEN_DEG)))


def steady_start(rollout: Rollout) -> int:
    """The sample at which the faster crank has made its first turn, if a fair part of the run is left by then."""
    angles = rollout.samples.motor_angle
    first = int((abs(angles - angles[0]) >= 2 * np.pi).any(axis=1).argmax())
    return first if first < 0.9 * (len(angles) - 1) else 0


def smoothed(rollout: Rollout, values: Floats) -> Floats:
    return uniform_filter1d(
        values, max(1, round(PEAK_WINDOW_S / rollout.interval)), axis=0, mode="nearest"
    )


def torque_limits(rollout: Rollout) -> Floats:
    """(sample, motor): the torque-speed line at the speed that each crank had."""
    angles = rollout.samples.motor_angle
    speeds = abs(smoothed(rollout, np.diff(angles, axis=0, prepend=angles[:1]))) / rollout.interval
    return np.column_stack(
        [
            np.maximum(motor.torque_range(speed)[1], 0)
            for motor, speed in zip(rollout.robot.motors, speeds.T, strict=True)
        ]
    )


def loop_gaps(rollout: Rollout) -> Floats:
    """(closure, sample): how far apart the two halves of each loop's last joint are."""
    poses = rollout.poses
    gaps = [
        poses[c.first].point(c.on_first) - poses[c.second].point(c.on_second)
        for c in rollout.robot.closures
    ]
    return np.linalg.norm(gaps, axis=-1)
