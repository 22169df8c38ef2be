"""One short walk in one engine, measured over whole crank turns."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.design.design import Design
from strandbeest.sim.engines.contract import Engine
from strandbeest.sim.figures import WalkFigures
from strandbeest.sim.measure import measure
from strandbeest.sim.rollout import Rollout, Samples
from strandbeest.sim.run import Driver, run
from strandbeest.sim.simulate import crank_speeds
from strandbeest.units import MM_PER_M, S_PER_MINUTE
from strandbeest.verdict.failures import Check, Failure, failures_of
from strandbeest.verdict.outcome import SLOWEST_SHARE, Smoke

_LAGGING_SHARE = 0.95
"""Of the target speed. Below it, a note says that the motors are at their limit."""
_SLOWING_PER_RAD = 1.5
"""To bring the sides into step, the one ahead loses this share of its speed for each radian."""
_SLOWEST_IN_STEP = 0.6
"""The share of its speed that the side ahead always keeps."""
_DRIFT_PERIOD_S = 10
"""Drift is given as the turn in this time."""


@dataclass(frozen=True)
class Course:
    """How far to walk, in crank turns.

    Attributes:
        lead_in: Those made before the judging starts.
        judged: Those that speed, travel and drift are measured over.
        to_spare: Time is allowed for this many more.
        in_step: Whether to steer the two sides into step.
    """

    lead_in: float
    judged: int
    to_spare: float = 0.0
    in_step: bool = False

    @property
    def turns(self) -> float:
        return self.lead_in + self.judged


AS_BUILT = Course(lead_in=0.25, judged=2)
IN_STEP = Course(lead_in=2, judged=4, to_spare=0.5, in_step=True)


@dataclass(frozen=True)
class Attempt:
    walk: Smoke
    failures: list[Failure]
    rollout: Rollout

    @property
    def failed_checks(self) -> list[Check]:
        return [failure.check for failure in self.failures]

    def noted(self, note: str) -> "Attempt":
        walk = replace(self.walk, notes=[*self.walk.notes, note])
        return replace(self, walk=walk)

    def outcome(self) -> Smoke:
        reasons = [str(failure) for failure in self.failures]
        return replace(self.walk, passed=not reasons, failures=reasons)


def attempt(
    design: Design, engine: Engine, course: Course, progress: Callable[[float], None] | None
) -> Attempt:
    slowest_rpm = design.rpm * SLOWEST_SHARE
    seconds = (course.turns + course.to_spare) * S_PER_MINUTE / slowest_rpm
    rollout = run(engine, _driver(design, course), seconds, progress)
    walk = _measured(design, rollout, course.judged, notes=list(engine.notes))
    failures = failures_of(design, walk, course.turns)
    return Attempt(walk=walk, failures=failures, rollout=rollout)


def _driver(design: Design, course: Course) -> Driver:
    speed, _ = crank_speeds(design)
    end = 2 * np.pi * course.turns
    offset_deg = (design.side_offset_deg + 180) % 360 - 180  # the shorter way round
    left_lead = np.radians(offset_deg) * np.sign(design.travel_per_turn_mm)

    def drive(latest: Samples) -> list[float] | None:
        left, right = latest.motor_angle[-1]
        if min(left, right) >= end:
            return None
        if not course.in_step:
            return [speed, speed]
        lead = left_lead + left - right
        slowing = _SLOWING_PER_RAD * np.array([lead, -lead])
        shares = np.clip(1 - slowing, _SLOWEST_IN_STEP, 1)
        return list(speed * shares)

    return drive


def _measured(design: Design, rollout: Rollout, judged: int, notes: list[str]) -> Smoke:
    """Speed and heading swing within each turn, so they are judged over whole turns."""
    turns = rollout.samples.motor_angle / (2 * np.pi)
    since = _start_of_last_turns(turns, judged)
    elapsed_s = max(rollout.time[-1] - rollout.time[since], rollout.interval)
    turned = turns[-1] - turns[since]
    predicted_mm = abs(design.travel_per_turn_mm * turned.mean())
    veered_deg = np.degrees(rollout.yaw[-1] - rollout.yaw[since])
    reached_rpm = float(turned.min() * S_PER_MINUTE / elapsed_s)
    if reached_rpm < _LAGGING_SHARE * design.rpm:
        reach = f"they reach {reached_rpm:.0f} of {design.rpm:g} rpm"
        notes.append(f"The motors are at their torque limit: {reach}.")
    figures = replace(measure(rollout, refuse_torn=False), notes=notes)
    repeatable = {each.name: getattr(figures, each.name) for each in fields(WalkFigures)}
    return Smoke(
        **repeatable,
        crank_turns=float(turns[-1].min()),
        reached_rpm=reached_rpm,
        travel_m=_forward_travel_m(rollout, since),
        predicted_travel_m=float(predicted_mm / MM_PER_M),
        yaw_drift_deg_per_10s=float(veered_deg * _DRIFT_PERIOD_S / elapsed_s),
        passed=False,
        failures=[],
    )


def _start_of_last_turns(turns: Floats, count: int) -> int:
    """The sample from which the cranks, on average, have `count` turns left to make."""
    wanted = turns[-1].mean() - count
    misses = abs(turns.mean(axis=1) - wanted)
    return int(misses.argmin())


def _forward_travel_m(rollout: Rollout, since: int) -> float:
    """From this sample to the last, in the direction that the walker then faced."""
    position = rollout.base.position
    east, north, _ = position[-1] - position[since]
    yaw = rollout.yaw[since]
    return float(east * np.cos(yaw) + north * np.sin(yaw))
