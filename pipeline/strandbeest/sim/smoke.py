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
from strandbeest.sim.rollout import Rollout
from strandbeest.sim.run import run

TURNS = 2.25
"""A quarter turn to get going, and two whole ones to judge."""
MOST_DRIFT_DEG = 3.0
"""In 10 s."""
MOST_GAP_MM = 0.2
TRAVEL_TOLERANCE = 0.15


def smoke_run(
    design: Design, robot: Robot, urdf_path: Path, progress: Callable[[float], None] | None = None
) -> tuple[dict[str, Any], Rollout]:
    """`robot` is what the file should hold: a loop that the file leaves open is still measured."""
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always", SlidesMergedWarning)
        engine = PybulletEngine(robot, urdf_path, STEP_S)
    turn_s = 60 / design.file.drive.rpm
    rollout = run(robot, engine, [2 * np.pi / turn_s] * 2, TURNS * turn_s, progress)
    figures = measure(rollout)
    # Heading swings within each turn, so drift is taken over whole turns.
    drift = np.degrees(rollout.yaw[-1] - rollout.yaw[-1 - round(2 * turn_s / rollout.interval)]) * 10 / (2 * turn_s)
    result = asdict(figures) | {
        "forward_m": float(rollout.base.position[-1, 0] - rollout.base.position[0, 0]),
        "predicted_distance_m": abs(design.travel_per_turn_mm) * TURNS / 1000,
        "yaw_drift_deg_per_10s": float(drift),
        "crank_turns": [float(angle) for angle in rollout.motor_angle[-1] / (2 * np.pi)],
        "notes": [str(note.message) for note in notes if note.category is SlidesMergedWarning],
    }
    del result["stepping_cpu_s"]
    failures = list(_failures(design, figures, result))
    return {"passed": not failures, "failures": failures} | result, rollout


def _failures(design: Design, figures: Figures, result: dict[str, Any]) -> Iterator[str]:
    if not figures.upright:
        yield "It fell over. Use more legs, spread drive.pin_phases_deg evenly, or carry less."
    if not (figures.max_loop_gap_mm or 0) < MOST_GAP_MM:
        yield f"A loop opened by {figures.max_loop_gap_mm:.2f} mm, and the limit is {MOST_GAP_MM}."
    if not min(result["crank_turns"]) >= TURNS * (1 - TRAVEL_TOLERANCE):
        drive = design.file.drive
        yield (
            f"A motor stalled or lagged: its crank made {min(result['crank_turns']):.2f} of {TURNS} turns. Lower "
            f"drive.rpm ({drive.rpm:g}), choose a stronger drive.motor than {drive.motor}, or carry less."
        )
    if not abs(result["yaw_drift_deg_per_10s"]) < MOST_DRIFT_DEG:
        yield (
            f"It does not walk straight: it turns {result['yaw_drift_deg_per_10s']:.1f}° in 10 s, and the limit is "
            f"{MOST_DRIFT_DEG:g}°."
        )
    if not abs(result["forward_m"] / result["predicted_distance_m"] - 1) <= TRAVEL_TOLERANCE:
        yield (
            f"It went {result['forward_m']:.3f} m forward, not within {TRAVEL_TOLERANCE:.0%} of the "
            f"{result['predicted_distance_m']:.3f} m that its feet predict."
        )
