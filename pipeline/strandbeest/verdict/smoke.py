"""A build's last stage: does the URDF that it wrote walk?"""

import warnings
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from strandbeest.design.design import Design
from strandbeest.robot.read_urdf import read_urdf
from strandbeest.robot.robot import Robot
from strandbeest.sim.engines.bullet import HOW_TO_INSTALL, SlidesMergedWarning, has_pybullet
from strandbeest.sim.figures import measure
from strandbeest.sim.rollout import Rollout, Samples
from strandbeest.sim.run import Engine, run

MOST_DRIFT_DEG = 3.0
"""In 10 s."""
MOST_GAP_MM = 0.2
TRAVEL_TOLERANCE = 0.15
SLOWEST_SHARE = 0.7
"""A motor that cannot keep up this share of its target speed counts as stalled."""


def smoke_run(
    design: Design, robot: Robot, urdf_path: Path, progress: Callable[[float], None] | None = None
) -> tuple[dict[str, Any], Rollout]:
    """`robot` is what the file should hold: a loop that the file leaves open is still measured."""
    if not has_pybullet():
        return _without_pybullet(design, robot, urdf_path, progress)
    from strandbeest.sim.engines.bullet.engine import PybulletEngine
    from strandbeest.sim.engines.bullet.walker import STEP_S

    result, rollout = _judged(
        design, partial(PybulletEngine, robot, None, STEP_S, urdf_path), progress
    )
    if result["failures"] and _closes_every_loop(written := read_urdf(urdf_path), robot):
        # PyBullet's solver stops short on hard landings, so a failure counts only if MuJoCo finds one in the file too.
        second, other = _in_mujoco(design, robot, written, progress)
        if second["failures"]:
            shared = {
                name: text
                for name, text in result["failures"].items()
                if name in second["failures"]
            }
            result["failures"] = shared or result["failures"]
            result["notes"].append("It fails in MuJoCo too.")
        else:
            causes = " ".join(text.partition(". ")[0] + "." for text in result["failures"].values())
            second["notes"] += [
                f"These figures are MuJoCo's, which does not confirm what PyBullet found: {causes}"
            ]
            result, rollout = second, other
    return result | {"failures": list(result["failures"].values())}, rollout


def _without_pybullet(
    design: Design, robot: Robot, urdf_path: Path, progress: Callable[[float], None] | None
) -> tuple[dict[str, Any], Rollout]:
    written = read_urdf(urdf_path)
    result, rollout = _in_mujoco(design, robot, written, progress)
    failures = list(result["failures"].values())
    if not _closes_every_loop(written, robot):
        failures.insert(0, "A loop opened: the model does not close it.")
    result["notes"].append(
        f"The PyBullet stage did not run, as PyBullet is not installed: MuJoCo alone judged this walk. {HOW_TO_INSTALL}"
    )
    return result | {"passed": not failures, "failures": failures}, rollout


def _in_mujoco(
    design: Design, robot: Robot, written: Robot, progress: Callable[[float], None] | None
) -> tuple[dict[str, Any], Rollout]:
    from strandbeest.sim.engines import mujoco

    start = partial(mujoco.MujocoEngine, replace(written, meshes=robot.meshes), None, mujoco.STEP_S)
    result, rollout = _judged(design, start, progress)
    return result, replace(rollout, robot=robot)


def _closes_every_loop(written: Robot, robot: Robot) -> bool:
    return [each.name for each in written.closures] == [each.name for each in robot.closures]


def _judged(
    design: Design, start: Callable[[], Engine], progress: Callable[[float], None] | None
) -> tuple[dict[str, Any], Rollout]:
    result, rollout = _attempt(design, start, progress, in_step=False)
    if list(result["failures"]) == ["straight"]:
        # Sides out of step scuff unevenly, and that steers. The offset is only a starting condition, so straightness
        # is judged again, for longer, with the sides in step, where only a fault can turn the machine.
        again, _ = _attempt(design, start, progress, in_step=True)
        if "straight" not in again["failures"]:
            before, after = (abs(each["yaw_drift_deg_per_10s"]) for each in (result, again))
            result |= {"passed": True, "failures": {}}
            result["notes"].append(
                f"With its sides {design.side_offset_deg:g}° apart it veers {before:.0f}° in 10 s. "
                f"With them in step it walks straight: {after:.1f}° in 10 s."
            )
    return result, rollout


def _attempt(
    design: Design,
    start: Callable[[], Engine],
    progress: Callable[[float], None] | None,
    in_step: bool,
) -> tuple[dict[str, Any], Rollout]:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", SlidesMergedWarning)
        engine = start()
    lead_in, judged = (2, 4) if in_step else (0.25, 2)
    rpm, turns = design.rpm, lead_in + judged
    left_lead = np.radians((design.side_offset_deg + 180) % 360 - 180) * np.sign(
        design.travel_per_turn_mm
    )

    def drive(latest: Samples) -> list[float] | None:
        left, right = latest.motor_angle[-1]
        lead = left_lead + left - right if in_step else 0
        speeds = [rpm * np.pi / 30 * np.clip(1 - 1.5 * ahead, 0.6, 1) for ahead in (lead, -lead)]
        return None if min(left, right) >= 2 * np.pi * turns else speeds

    rollout = run(engine, drive, (turns + in_step / 2) * 60 / (rpm * SLOWEST_SHARE), progress)
    result = asdict(measure(rollout, refuse_torn=False)) | _last_turns(design, rollout, judged)
    del result["stepping_cpu_s"]
    notes = [str(each.message) for each in caught if each.category is SlidesMergedWarning]
    if result["reached_rpm"] < 0.95 * rpm:
        notes.append(
            f"The motors are at their torque limit: they reach {result['reached_rpm']:.0f} of {rpm:g} rpm."
        )
    failures = _failures(design, result, turns)
    return {"passed": not failures, "failures": failures} | result | {"notes": notes}, rollout


def _last_turns(design: Design, rollout: Rollout, count: int) -> dict[str, float]:
    """Speed and heading swing within each turn, so they are judged over whole turns."""
    turns = rollout.samples.motor_angle / (2 * np.pi)
    since = int(abs(turns.mean(axis=1) - (turns[-1].mean() - count)).argmin())
    elapsed, turned = (
        max(rollout.time[-1] - rollout.time[since], rollout.interval),
        turns[-1] - turns[since],
    )
    moved = rollout.base.position[-1] - rollout.base.position[since]
    return {
        "crank_turns": float(turns[-1].min()),
        "reached_rpm": float(turned.min() * 60 / elapsed),
        "travel_m": float(
            moved[0] * np.cos(rollout.yaw[since]) + moved[1] * np.sin(rollout.yaw[since])
        ),
        "predicted_travel_m": float(abs(design.travel_per_turn_mm * turned.mean()) / 1000),
        "yaw_drift_deg_per_10s": float(
            np.degrees(rollout.yaw[-1] - rollout.yaw[since]) * 10 / elapsed
        ),
    }


def _failures(design: Design, result: dict[str, Any], turns: float) -> dict[str, str]:
    drive, travel, predicted = design.file.drive, result["travel_m"], result["predicted_travel_m"]
    slower = f"Lower drive.rpm ({design.rpm:g})"
    checks = {
        "upright": (
            result["upright"],
            f"It fell over. {slower}, use more legs, or spread drive.pin_phases_deg evenly.",
        ),
        "loops": (
            result["max_loop_gap_mm"] < MOST_GAP_MM,
            f"A loop opened by {result['max_loop_gap_mm']:.2f} mm, and the limit is {MOST_GAP_MM}. "
            f"{slower}, or use more legs so that it lands less hard.",
        ),
        "motors": (
            result["crank_turns"] >= turns,
            f"A motor stalled: its crank made {abs(result['crank_turns']):.2f} of {turns:g} turns in time. {slower}, "
            f"choose a stronger drive.motor than {drive.motor}, lower scale, or carry less.",
        ),
        "shoes": (
            not result["shoes_bottom_out"],
            "The shoes bottom out. Set feet.shoe to firm or none, raise links.thickness, use more legs, or carry less.",
        ),
        "straight": (
            abs(result["yaw_drift_deg_per_10s"]) < MOST_DRIFT_DEG,
            f"It does not walk straight: it turns at {result['yaw_drift_deg_per_10s']:.1f}° in 10 s, and the limit is "
            f"{MOST_DRIFT_DEG:g}°. {slower}, use more legs, or choose lengths with a flatter foot path.",
        ),
        "travel": (
            abs(travel - predicted) <= TRAVEL_TOLERANCE * predicted,
            f"It went {travel:.3f} m forward, not within {TRAVEL_TOLERANCE:.0%} of the {predicted:.3f} m that its feet "
            f"predict. {slower}, or raise friction.ground ({design.file.friction.ground:g}).",
        ),
    }
    return {name: reason for name, (passed, reason) in checks.items() if not passed}
