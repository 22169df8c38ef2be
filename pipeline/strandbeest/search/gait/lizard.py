"""The lizard's gaits: every joint follows a wave, with the right side half a period behind the left."""

import json
import os
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from strandbeest.arguments import checked_types
from strandbeest.arrays import Floats
from strandbeest.errors import CheckError, DivergedError, InputError
from strandbeest.files.fingerprint import fingerprint
from strandbeest.files.folder import opened
from strandbeest.files.spreadsheet import csv_bytes
from strandbeest.progress import Progress, silent
from strandbeest.robot.lizard import Creature, lizard_robot, load_creature
from strandbeest.robot.writers import mjcf
from strandbeest.search.gait.filters import CYCLES, Filters
from strandbeest.search.gait.search import Gait, Search
from strandbeest.search.islands import resumable, spaced
from strandbeest.sim.engines.bullet import has_pybullet
from strandbeest.sim.engines.servos import follow_in_mujoco, follow_in_pybullet
from strandbeest.sim.rollout import Rollout

STEP_S, FINE_STEP_S, PYBULLET_STEP_S = 0.005, 0.002, 0.001
STEADY_M = 1e-3
_KEPT_IN_PYBULLET = 0.8
_MOST_CONFIRMED = 14
_FILES = (
    "lizard.xml",
    "controls.csv",
    "footfalls.png",
    "lizard.gif",
    "viewer.html",
    "summary.json",
)
# A plain trot to start from: each joint's mean and swing in radians, and its phase in turns.
_TROT = {
    "sweep": (0, 0.35, 0),
    "dihedral": (0, 0.22, 0.25),
    "elbow_out": (0, 0.05, 0.25),
    "elbow_forward": (0, 0.25, 0),
}

_robot_of = lru_cache(maxsize=4)(lizard_robot)


@dataclass(frozen=True)
class Lizard:
    creature: Creature
    steers: bool = False

    @cached_property
    def parameters(self) -> dict[str, tuple[float, float, float]]:
        slower = self.creature.size**0.5
        parameters = {"period_s": (0.8 * slower, 1.1 * slower, 2.0 * slower)}
        for end, lag in (("front", 0), ("hind", 0.5)):
            for joint, (mean, swing, phase) in _TROT.items():
                parameters[f"{end}_{joint}_mean"] = (-0.7, mean, 0.7)
                parameters[f"{end}_{joint}_swing"] = (-0.2, swing, 1.0)
                parameters[f"{end}_{joint}_phase"] = (
                    phase + lag - 0.5,
                    phase + lag,
                    phase + lag + 0.5,
                )
        for part in ("head", "tail"):
            parameters |= {
                f"{part}_lift_mean": (-0.4, 0, 0.4),
                f"{part}_turn_swing": (-0.5, 0.1, 0.5),
            }
            parameters[f"{part}_turn_phase"] = (-0.5, 0, 0.5)
        return parameters | ({"steer": (-0.6, 0, 0.6)} if self.steers else {})

    def period_s(self, gait: Gait) -> float:
        """A whole number of steps in each half, at every step that is used."""
        return max(0.02, 0.02 * round(gait["period_s"] / 0.02))

    def controls(self, gait: Gait, step_s: float) -> Floats:
        """The waves grow from the standing pose over the first period."""
        period, columns = self.period_s(gait), []
        cycles = np.arange(round(CYCLES * period / step_s)) * step_s / period
        for servo in _robot_of(self.creature).servos:
            is_right = "_right_" in servo.joint
            name = servo.joint.replace("_left_", "_").replace("_right_", "_")
            mean, swing, phase = (
                gait.get(f"{name}_{key}", 0) for key in ("mean", "swing", "phase")
            )
            if name.endswith(("sweep", "forward")):  # to turn left, the right side strides further
                swing *= 1 + gait.get("steer", 0) * (1 if is_right else -1)
            angle = np.sin(np.pi / 2 * np.minimum(cycles, 1)) ** 2 * (
                mean + swing * np.sin(2 * np.pi * (cycles + phase + is_right / 2))
            )
            columns.append(angle + np.gradient(angle, step_s) * servo.damping / servo.stiffness)
        return np.round(np.column_stack(columns), 6)

    def move(
        self, gait: Gait, step_s: float = STEP_S, engine: str = "mujoco"
    ) -> tuple[Rollout, float]:
        follow = follow_in_mujoco if engine == "mujoco" else follow_in_pybullet
        rollout = follow(_robot_of(self.creature), self.controls(gait, step_s), step_s)
        if not np.isfinite(rollout.samples.base_position).all():
            raise DivergedError(f"The lizard diverged in {engine}.")
        return rollout, self.period_s(gait)


@checked_types
def lizard_gait(
    out: str | os.PathLike[str] = "lizard",
    creature: str | os.PathLike[str] | None = None,
    *,
    budget: int = 5000,
    speed_m_s: float = 1.0,
    fastest: bool = False,
    turn_radius_m: float | None = None,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Search, confirm at a finer step and in PyBullet, write the model and its pictures, and return the summary."""
    lizard = Lizard(load_creature(creature), steers=turn_radius_m is not None)
    if not 0 < speed_m_s <= 50:
        raise InputError(f"--speed {speed_m_s:g}: should be above 0 and at most 50 m/s.")
    if turn_radius_m is not None and not 0.5 <= abs(turn_radius_m) <= 1000:
        raise InputError(
            f"--turn-radius {turn_radius_m:g}: should be 0.5 to 1000 m, and negative to turn right."
        )
    size = lizard.creature.size
    basic = (speed_m_s, 0.6 * lizard.creature.lower_leg.length, 5 if turn_radius_m is None else 20)
    guards = (
        (0.05 * size, None, 0.03 * size) if fastest else (0.05 * size, 0.35, 0.03 * size, 0.15, 0)
    )
    search = Search(
        lizard, Filters(*basic, *guards), 0.12 if fastest else 0.06, fastest, turn_radius_m
    )
    identity = fingerprint(repr([search, budget, seed]))
    with (
        opened(Path(out), "gait lizard") as folder,
        resumable(folder.path, identity, jobs, scheduler) as rounds,
    ):
        folder.require_free(_FILES)
        ranked, runs = search.ranked(rounds, budget, seed, progress, 2 * _MOST_CONFIRMED + 1)
        progress("Confirming at a finer step" + " and in PyBullet" * has_pybullet(), 0)
        gait, checks = _confirmed(
            search,
            lizard,
            [search.gait(np.array(r["point"])) for r in spaced(ranked, _MOST_CONFIRMED)],
        )
        rollout, period = lizard.move(gait)
        summary = search.figures((rollout, period)) | {
            "filters_passed": True,
            "runs": runs,
            **checks,
        }
        summary["parameters"] = gait | {"period_s": round(period, 6)}
        from strandbeest.report.animation import animation_gif
        from strandbeest.report.pages import run_page
        from strandbeest.search.gait.footfalls import footfall_png

        rows = {
            "Speed": f"{summary['speed_m_s']:.3f} m/s",
            "Period": f"{period:g} s",
            "Stability error": f"{summary['stability_error_m'] * 1000:.3f} mm",
        }
        files = {
            "lizard.xml": mjcf(rollout.robot, STEP_S).encode(),
            "controls.csv": csv_bytes(lizard.controls(gait, STEP_S).tolist()),
            "footfalls.png": footfall_png(rollout, period),
            "lizard.gif": animation_gif(
                rollout, rollout.robot, partial(progress, "Drawing the animation")
            ),
            "viewer.html": run_page("Lizard", rollout, rollout.robot, rows),
            "summary.json": json.dumps(summary, indent=2).encode(),
        }
        folder.replace(files, identity)
    return summary


def _confirmed(search: Search, lizard: Lizard, gaits: list[Gait]) -> tuple[Gait, dict[str, Any]]:
    """The first that is no artefact of one step or engine. Only a plain gait must carry over to PyBullet."""
    filters, is_plain = search.filters, not search.fastest and search.turn_radius_m is None
    reason = ""
    for gait in gaits:
        usual, fine = (search.figures(lizard.move(gait, step)) for step in (STEP_S, FINE_STEP_S))
        if failed := filters.shortfalls(fine):
            reason = f"at a 2 ms step it fails the filter on {next(iter(failed))}"
            continue
        if (
            not search.fastest
            and max(usual["stability_error_m"], fine["stability_error_m"])
            >= STEADY_M * lizard.creature.size
        ):
            reason = "its stability error is over 1 mm"
            continue
        if not has_pybullet():
            return gait, {"at_2_ms": fine, "in_pybullet": None}
        other = search.figures(lizard.move(gait, PYBULLET_STEP_S, "pybullet"))
        if is_plain and Filters(
            _KEPT_IN_PYBULLET * usual["speed_m_s"], filters.lowest_body_m, filters.straightness
        ).shortfalls(other):
            reason = "in PyBullet it is too slow, too low or not straight"
            continue
        shown = ("speed_m_s", "lowest_body_m", "straightness", "stability_error_m")
        return gait, {"at_2_ms": fine, "in_pybullet": {name: other[name] for name in shown}}
    raise CheckError(
        f"Gaits passed the filters, but none could be confirmed. Of the last one tried: {reason}. Raise --budget."
    )
