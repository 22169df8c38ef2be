"""The lizard's gaits: every joint follows a wave, with the right side half a period behind the left."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np

from strandbeest.arguments import checked_types
from strandbeest.arrays import Floats
from strandbeest.errors import (
    Argument,
    ArgumentError,
    CheckError,
)
from strandbeest.files.fingerprint import fingerprint
from strandbeest.files.spreadsheet import csv_bytes
from strandbeest.progress import Progress, silent
from strandbeest.results import AnyPath
from strandbeest.robot.formats.writers import mjcf
from strandbeest.robot.lizard import Creature, lizard_robot, load_creature
from strandbeest.search.gait.filters import CYCLES, Filters
from strandbeest.search.gait.result import Headline, LizardGait
from strandbeest.search.gait.search import Gait, Search
from strandbeest.search.islands import Rounds, resumable, spaced
from strandbeest.sim.engines.bullet import has_pybullet
from strandbeest.sim.engines.choose import engine_named
from strandbeest.sim.engines.contract import Engine
from strandbeest.sim.rollout import Rollout
from strandbeest.sim.run import follow

STEP_S, FINE_STEP_S, PYBULLET_STEP_S = 0.005, 0.002, 0.001
STEADY_M = 1e-3
_KEPT_IN_PYBULLET = 0.8
_MOST_CONFIRMED = 14
# A plain trot to start from: each joint's mean and swing in radians, and its phase in turns.
_TROT = {
    "sweep": (0, 0.35, 0),
    "dihedral": (0, 0.22, 0.25),
    "elbow_out": (0, 0.05, 0.25),
    "elbow_forward": (0, 0.25, 0),
}

_robot_of = lru_cache(maxsize=4)(lizard_robot)


@lru_cache(maxsize=4)
def _in_mujoco(creature: Creature, step_s: float) -> Engine:
    """A search tries thousands of gaits, so the model is compiled once."""
    return engine_named("mujoco")(_robot_of(creature), step_s=step_s)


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
        """A target for each servo at each step. The waves grow from the standing pose over a period.

        Each is the wanted angle plus the wanted rate times damping over stiffness, so a servo that
        aims at it gives just the torque that the two errors call for.
        """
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
        commands = self.controls(gait, step_s)
        if engine == "mujoco":
            rollout = follow(_in_mujoco(self.creature, step_s), commands)
        else:
            with engine_named(engine)(_robot_of(self.creature), step_s=step_s) as started:
                rollout = follow(started, commands)
        return rollout, self.period_s(gait)


@checked_types
def lizard_gait(
    out: AnyPath | None = "lizard",
    creature: AnyPath | None = None,
    *,
    budget: int = 5000,
    speed_m_s: float = 1.0,
    fastest: bool = False,
    turn_radius_m: float | None = None,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> LizardGait:
    """Search for a lizard's steadiest gait, and confirm it at a finer step and in PyBullet.

    Args:
        out: The folder for its model, controls and pictures. With None nothing is written.
        creature: A file of its sizes and masses. By default they are the study's.
        budget: The most runs to try.
        speed_m_s: The least that it must reach.
        fastest: Whether to rank by speed instead.
        turn_radius_m: A circle to follow; negative turns right. By default it goes straight.
        seed: The same seed gives the same result.
        jobs: How many workers. By default, one for each core.
        scheduler: The address of a Dask cluster to run on.
        progress: Told the stage and the share of it that is done.

    Returns:
        The gait, with its figures in each engine.

    Raises:
        InputError: An argument is out of range, no gait passes the filters, or a file is in the way.
        CheckError: Gaits passed the filters, but none could be confirmed.
    """
    lizard = Lizard(load_creature(creature), steers=turn_radius_m is not None)
    if not 0 < speed_m_s <= 50:
        raise ArgumentError.of("speed_m_s", speed_m_s, "should be above 0 and at most 50 m/s.")
    if turn_radius_m is not None and not 0.5 <= abs(turn_radius_m) <= 1000:
        raise ArgumentError.of(
            "turn_radius_m", turn_radius_m, "should be 0.5 to 1000 m, and negative to turn right."
        )
    size = lizard.creature.size
    basic = (speed_m_s, 0.6 * lizard.creature.lower_leg.length, 5 if turn_radius_m is None else 20)
    guards = (
        (0.05 * size, None, 0.03 * size) if fastest else (0.05 * size, 0.35, 0.03 * size, 0.15, 0)
    )
    search = Search(
        lizard, Filters(*basic, *guards), 0.12 if fastest else 0.06, fastest, turn_radius_m
    )
    wanted = fingerprint(repr([search, budget, seed]))
    with (
        LizardGait.claimed(out, design=None) as folder,
        resumable(folder, wanted, jobs, scheduler) as rounds,
    ):
        found = replace(
            _searched(search, lizard, rounds, budget, seed, progress), fingerprint=wanted
        )
        found.write_into(folder)
    return found


def _searched(
    search: Search, lizard: Lizard, rounds: Rounds, budget: int, seed: int, progress: Progress
) -> LizardGait:
    ranked, runs = search.ranked(rounds, budget, seed, progress, 2 * _MOST_CONFIRMED + 1)
    progress("Confirming at a finer step" + " and in PyBullet" * has_pybullet(), 0)
    gaits = [search.gait(np.array(row["point"])) for row in spaced(ranked, _MOST_CONFIRMED)]
    gait, fine, in_pybullet = _confirmed(search, lizard, gaits)
    rollout, period = lizard.move(gait)
    figures: dict[str, Any] = search.figures((rollout, period))
    from strandbeest.report.animation import animation_gif
    from strandbeest.report.pages import run_page
    from strandbeest.search.gait.footfalls import footfall_png

    rows = {
        "Speed": f"{figures['speed_m_s']:.3f} m/s",
        "Period": f"{period:g} s",
        "Stability error": f"{figures['stability_error_m'] * 1000:.3f} mm",
    }
    files = {
        "lizard.xml": mjcf(rollout.robot, STEP_S).encode(),
        "controls.csv": csv_bytes(lizard.controls(gait, STEP_S).tolist()),
        "footfalls.png": footfall_png(rollout, period),
        "lizard.gif": animation_gif(
            rollout, rollout.robot, partial(progress, "Drawing the animation")
        ),
        "viewer.html": run_page("Lizard", rollout, rollout.robot, rows),
    }
    return LizardGait(
        **figures,
        filters_passed=not search.filters.shortfalls(figures),
        parameters=gait | {"period_s": round(period, 6)},
        runs=runs,
        at_2_ms=fine,
        in_pybullet=in_pybullet,
        files=files,
    )


def _confirmed(
    search: Search, lizard: Lizard, gaits: list[Gait]
) -> tuple[Gait, dict[str, float], Headline | None]:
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
            return gait, fine, None
        other = search.figures(lizard.move(gait, PYBULLET_STEP_S, "pybullet"))
        if is_plain and Filters(
            _KEPT_IN_PYBULLET * usual["speed_m_s"], filters.lowest_body_m, filters.straightness
        ).shortfalls(other):
            reason = "in PyBullet it is too slow, too low or not straight"
            continue
        return gait, fine, Headline.of(other)
    raise CheckError(
        f"Gaits passed the filters, but none could be confirmed. Of the last one tried: {reason}. Raise ",
        Argument("budget"),
        ".",
    )
