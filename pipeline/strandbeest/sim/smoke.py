"""A build's last stage: does the URDF that it wrote walk?"""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from strandbeest.design.design import Design
from strandbeest.robot.robot import Robot
from strandbeest.sim.engines.bullet.engine import PybulletEngine
from strandbeest.sim.engines.bullet.walker import STEP_S, SlidesMergedWarning
from strandbeest.sim.figures import Figures, measure
from strandbeest.sim.rollout import Rollout, Samples
from strandbeest.sim.run import run

TURNS = 2.25
"""A quarter turn to get going, and two whole ones to judge."""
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
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always", SlidesMergedWarning)
        engine = PybulletEngine(robot, urdf_path, STEP_S)
    rpm = design.file.drive.rpm

    def drive(latest: Samples) -> list[float] | None:
        done = latest.joint_position[-1, robot.motor_columns].min() >= 2 * np.pi * TURNS
        return None if done else [rpm * np.pi / 30] * 2

    rollout = run(robot, engine, drive, TURNS * 60 / (rpm * SLOWEST_SHARE), progress)
    figures, turns = measure(rollout), rollout.motor_angle / (2 * np.pi)
    # Heading swings within each turn, so drift is taken over whole turns.
    since = max(0, int(np.searchsorted(turns.mean(axis=1), turns[-1].mean() - 2)) - 1)
    elapsed = rollout.time[-1] - rollout.time[since]
    reached_rpm = float((turns[-1] - turns[since]).min() * 60 / elapsed)
    remarks = [str(note.message) for note in notes if note.category is SlidesMergedWarning]
    if reached_rpm < 0.95 * rpm:
        remarks.append(f"The motors are at their torque limit: they reach {reached_rpm:.0f} of {rpm:g} rpm.")
    result = asdict(figures) | {
        "forward_m": float(rollout.base.position[-1, 0] - rollout.base.position[0, 0]),
        "predicted_distance_m": float(abs(design.travel_per_turn_mm * turns[-1].mean()) / 1000),
        "yaw_drift_deg_per_10s": float(np.degrees(rollout.yaw[-1] - rollout.yaw[since]) * 10 / elapsed),
        "crank_turns": float(turns[-1].min()),
        "reached_rpm": reached_rpm,
        "notes": remarks,
    }
    del result["stepping_cpu_s"]
    failures = list(_failures(design, figures, result))
    return {"passed": not failures, "failures": failures} | result, rollout


def _failures(design: Design, figures: Figures, result: dict[str, Any]) -> Iterator[str]:
    if not figures.upright:
        yield "It fell over. Use more legs, spread drive.pin_phases_deg evenly, or carry less."
    if not (figures.max_loop_gap_mm or 0) < MOST_GAP_MM:
        yield f"A loop opened by {figures.max_loop_gap_mm:.2f} mm, and the limit is {MOST_GAP_MM}."
    if not result["crank_turns"] >= TURNS:
        drive = design.file.drive
        yield (
            f"A motor stalled: its crank made {abs(result['crank_turns']):.2f} of {TURNS} turns in time. Lower "
            f"drive.rpm ({drive.rpm:g}), choose a stronger drive.motor than {drive.motor}, or carry less."
        )
    if not abs(result["yaw_drift_deg_per_10s"]) < MOST_DRIFT_DEG:
        yield (
            f"It does not walk straight: it turns {result['yaw_drift_deg_per_10s']:.1f}° in 10 s, and the limit is "
            f"{MOST_DRIFT_DEG:g}°."
        )
    if (
        not abs(result["forward_m"] - result["predicted_distance_m"])
        <= TRAVEL_TOLERANCE * result["predicted_distance_m"]
    ):
        yield (
            f"It went {result['forward_m']:.3f} m forward, not within {TRAVEL_TOLERANCE:.0%} of the "
            f"{result['predicted_distance_m']:.3f} m that its feet predict."
        )
