"""The figures of a run. They are worked out here, once, whichever engine made it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.ndimage import uniform_filter1d

from strandbeest.arrays import Floats
from strandbeest.errors import DivergedError
from strandbeest.sim.figures import Figures
from strandbeest.sim.forces import foot_depths, pin_forces, slip
from strandbeest.sim.orientation import uprightness
from strandbeest.sim.power import draw_of, overheating, overtorque, winding_of
from strandbeest.sim.rollout import GRAVITY, Rollout
from strandbeest.units import G_PER_KG, MM_PER_M, RAD_S_PER_RPM, S_PER_MINUTE

SLOWEST_SHARE = 0.7
"""In every command, a motor that makes less than this share of the turns asked has stalled."""
PEAK_WINDOW_S = 0.02
"""Raw peaks grow without limit as the step shrinks, so peaks are of a running mean."""
FALLEN_DEG = 45
"""A base that tilts this far has fallen over."""
_TORN_MM = 5
"""A loop that opens this far means that the run has diverged."""
_LEAST_DISTANCE_M = 1e-3
"""A walker that goes no further has no cost of transport."""
_LEAST_ASKED_RAD = 1
"""A motor that is asked to turn no further is not judged for stalling."""
_LATEST_STEADY_SHARE = 0.9
"""Of the run. A first crank turn that ends later leaves too little to measure."""
_TIME_DECIMALS = 9
"""Rounding to this hides the error of multiplying up the interval."""


def measure(rollout: Rollout, refuse_torn: bool = True) -> Figures:
    """Every figure that the engine's samples allow. With `refuse_torn`, a torn loop is an error."""
    figures = body_figures(rollout)
    steady = steady_start(rollout)
    figures = _with_feet(figures, rollout, steady)
    figures = _with_shoes(figures, rollout, steady)
    if rollout.samples.closure_force is None:
        return figures
    gaps_mm = _widest_gaps_mm(rollout)
    if refuse_torn:
        _require_untorn(rollout, gaps_mm)
    return replace(
        figures,
        max_loop_gap_mm=float(gaps_mm.max()),
        pin_forces_n=_peak_pin_forces(rollout, steady),
    )


def body_figures(rollout: Rollout) -> Figures:
    """The figures that need only the base and the motors."""
    position = rollout.samples.base_position
    steady = steady_start(rollout)
    torque = smoothed(rollout, rollout.samples.motor_torque)[steady + 1 :]
    limits = torque_limits(rollout)[steady + 1 :]
    yaw = rollout.yaw[-1] - rollout.yaw[0]
    bob_m = np.ptp(position[steady:, 2])
    peak_torque = float(abs(torque).max())
    speeds = _motor_speeds(rollout)[steady + 1 :]
    draw = draw_of(rollout.robot, torque, speeds)
    winding = winding_of(rollout.robot)
    warnings = [overheating(winding, draw.motor_current), overtorque(winding, peak_torque)]
    distance_m = _distance_m(rollout, since=steady)
    energy = draw.power * len(speeds) * rollout.interval
    return Figures(
        engine=rollout.engine,
        seconds=round(float(rollout.time[-1]), _TIME_DECIMALS),
        mass_g=rollout.robot.mass * G_PER_KG,
        distance_m=_distance_m(rollout, since=0),
        yaw_deg=float(np.degrees(yaw)),
        upright=is_upright(rollout),
        left_map=rollout.left_map,
        bob_mm=float(bob_m * MM_PER_M),
        mean_torque_nm=float(abs(torque).mean()),
        peak_torque_nm=peak_torque,
        torque_limit_nm=float(limits.mean()),
        cost_of_transport=_cost_of_transport(rollout, torque, steady),
        reached_rpm=float(abs(speeds).mean(axis=0).min() / RAD_S_PER_RPM),
        energy_j_per_m=energy / distance_m if distance_m > _LEAST_DISTANCE_M else None,
        mean_current_a=draw.battery_current,
        lowest_voltage_v=draw.lowest_voltage,
        runtime_min=draw.lasts and draw.lasts / S_PER_MINUTE,
        motor_current_a=draw.motor_current,
        motor_warnings=[each for each in warnings if each],
        stepping_cpu_s=rollout.stepping_cpu_s,
        notes=_notes_on_the_end(rollout, steady),
    )


def kept_share(rollout: Rollout, speeds: Sequence[float]) -> float:
    """Of the turns that these constant speeds ask for, the least that a motor made."""
    asked = np.array(speeds) * rollout.time[-1]
    angles = rollout.samples.motor_angle
    made = angles[-1] - angles[0]
    is_driven = abs(asked) > _LEAST_ASKED_RAD
    shares = made[is_driven] / asked[is_driven]
    return max(0.0, float(shares.min(initial=1)))


def stall_note(rollout: Rollout, speeds: Sequence[float]) -> str | None:
    return stall_cause(kept_share(rollout, speeds))


def stall_cause(share: float) -> str | None:
    if share >= SLOWEST_SHARE:
        return None
    return (
        f"A motor stalled: it made {share:.0%} of the turns asked of it, "
        f"and {SLOWEST_SHARE:.0%} are needed."
    )


def is_upright(rollout: Rollout) -> bool:
    least = uprightness(rollout.samples.base_quaternion).min()
    fallen = np.cos(np.radians(FALLEN_DEG))
    return bool(least > fallen)


def steady_start(rollout: Rollout) -> int:
    """The sample at which the faster crank has made its first turn.

    It is 0 unless a fair part of the run is left by then.
    """
    angles = rollout.samples.motor_angle
    has_turned = abs(angles - angles[0]) >= 2 * np.pi
    first = int(has_turned.any(axis=1).argmax())
    latest = _LATEST_STEADY_SHARE * (len(angles) - 1)
    return first if first < latest else 0


def smoothed(rollout: Rollout, values: Floats) -> Floats:
    window = max(1, round(PEAK_WINDOW_S / rollout.interval))
    return uniform_filter1d(values, window, axis=0, mode="nearest")


def torque_limits(rollout: Rollout) -> Floats:
    """(sample, motor): the torque-speed line at the speed that each crank had."""
    speeds = abs(_motor_speeds(rollout))
    limits = []
    for motor, speed in zip(rollout.robot.motors, speeds.T, strict=True):
        _, most = motor.torque_range(speed)
        limits.append(np.maximum(most, 0))
    return np.column_stack(limits)


def peak_shaft_torque(rollout: Rollout) -> float:
    """Less what speeds up a motor's own rotor, which no gear carries."""
    torques = smoothed(rollout, rollout.samples.motor_torque[1:])
    speeds = np.gradient(rollout.samples.motor_angle, rollout.interval, axis=0)
    accelerations = smoothed(rollout, np.diff(speeds, axis=0)) / rollout.interval
    return float(abs(torques - rollout.robot.motors[0].armature * accelerations).max())


def loop_gaps(rollout: Rollout) -> Floats:
    """(closure, sample): how far apart the two halves of each loop's last joint are."""
    gaps = []
    for closure in rollout.robot.closures:
        first = rollout.poses[closure.first].point(closure.on_first)
        second = rollout.poses[closure.second].point(closure.on_second)
        gaps.append(first - second)
    return np.linalg.norm(gaps, axis=-1)


def _motor_speeds(rollout: Rollout) -> Floats:
    angles = rollout.samples.motor_angle
    turned = np.diff(angles, axis=0, prepend=angles[:1])
    return smoothed(rollout, turned) / rollout.interval


def _distance_m(rollout: Rollout, since: int) -> float:
    """Horizontally, from this sample to the last."""
    position = rollout.samples.base_position
    moved = position[-1] - position[since]
    return float(np.linalg.norm(moved[:2]))


def _cost_of_transport(rollout: Rollout, steady_torque: Floats, steady: int) -> float | None:
    turned = np.diff(rollout.samples.motor_angle[steady:], axis=0)
    work = np.maximum(steady_torque * turned, 0).sum()
    weight = rollout.robot.mass * GRAVITY
    distance_m = _distance_m(rollout, since=steady)
    if distance_m > _LEAST_DISTANCE_M:
        return float(work / (weight * distance_m))
    return None


def _notes_on_the_end(rollout: Rollout, steady: int) -> list[str]:
    notes = []
    if rollout.left_map:
        seconds = rollout.time[-1]
        notes.append(f"The walker left the map after {seconds:.2f} s, which ended the run.")
    if not steady:
        notes.append(
            "The run ended about its first crank turn or sooner, "
            "so the figures include starting up."
        )
    return notes


def _with_feet(figures: Figures, rollout: Rollout, steady: int) -> Figures:
    slip_m = slip(rollout)[steady:].sum()
    peaks = _peaks(rollout, rollout.samples.foot_force, steady)
    return replace(
        figures,
        slip_mm=float(slip_m * MM_PER_M),
        peak_foot_force_n=float(peaks.max()),
    )


def _with_shoes(figures: Figures, rollout: Rollout, steady: int) -> Figures:
    shoe = rollout.robot.shoe
    if shoe is None:
        return figures
    depths = foot_depths(rollout)[:, steady:]
    pressed_m = float(depths.max())
    bottoms_out = pressed_m > shoe.travel
    notes = list(figures.notes)
    if bottoms_out:
        notes.append(
            "The shoes bottom out, which the model leaves out: bob and peak forces are not valid."
        )
    return replace(
        figures,
        shoe_compression_mm=pressed_m * MM_PER_M,
        shoes_bottom_out=bottoms_out,
        notes=notes,
    )


def _widest_gaps_mm(rollout: Rollout) -> Floats:
    """In each sample, but for the first few: slides first have to take up any axial offset."""
    gaps = rollout.samples.widest_gap
    if gaps is None:
        gaps = loop_gaps(rollout).max(axis=0)
    gaps_mm = gaps * MM_PER_M
    is_settling = rollout.time < PEAK_WINDOW_S
    is_settling[-1] = False  # however short the run, its last sample counts
    gaps_mm[is_settling] = 0
    return gaps_mm


def _require_untorn(rollout: Rollout, gaps_mm: Floats) -> None:
    holds = gaps_mm < _TORN_MM
    if not holds.all():
        seconds = rollout.time[holds.argmin()]
        raise DivergedError.after(seconds, rollout.engine, "a loop tore open")


def _peak_pin_forces(rollout: Rollout, steady: int) -> dict[str, float]:
    by_hinge = pin_forces(rollout)
    forces = np.stack(list(by_hinge.values()), axis=1)
    peaks = _peaks(rollout, forces, steady)
    return dict(zip(by_hinge, peaks.tolist(), strict=True))


def _peaks(rollout: Rollout, forces: Floats, steady: int) -> Floats:
    """The peak size of each of some (sample, force, 3) forces, once the walk is steady."""
    steady_forces = smoothed(rollout, forces)[steady + 1 :]
    sizes = np.linalg.norm(steady_forces, axis=2)
    return sizes.max(axis=0)
