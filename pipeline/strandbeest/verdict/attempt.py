"""One short walk in one engine, measured over whole crank turns."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace

import numpy as np

from strandbeest.design.design import Design
from strandbeest.sim.engines.contract import Engine
from strandbeest.sim.figures import WalkFigures
from strandbeest.sim.measure import measure
from strandbeest.sim.rollout import Rollout, Samples
from strandbeest.sim.run import Driver, run
from strandbeest.sim.simulate import crank_speeds
from strandbeest.verdict.failures import Check, Failure, failures_of
from strandbeest.verdict.outcome import SLOWEST_SHARE, Smoke

_LAGGING_SHARE = 0.95
"""Of the target speed. Below it, a note says that the motors are at their limit."""
_SLOWING_PER_RAD = 1.5
"""To bring the sides into step, the one ahead loses this share of its speed for each radian."""
_SLOWEST_IN_STEP = 0.6


@dataclass(frozen=True)
class Course:
    """In crank turns."""

    lead_in: float
    judged: int
    to_spare: float = 0.0
    in_step: bool = False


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
        return replace(self, walk=replace(self.walk, notes=[*self.walk.notes, note]))

    def outcome(self) -> Smoke:
        reasons = [str(failure) for failure in self.failures]
        return replace(self.walk, passed=not reasons, failures=reasons)


def attempt(
    design: Design, engine: Engine, course: Course, progress: Callable[[float], None] | None
) -> Attempt:
    turns = course.lead_in + course.judged
    seconds = (turns + course.to_spare) * 60 / (design.rpm * SLOWEST_SHARE)
    rollout = run(engine, _driver(design, course), seconds, progress)
    walk = _measured(design, rollout, course.judged, notes=list(engine.notes))
    return Attempt(walk, failures_of(design, walk, turns), rollout)


def _driver(design: Design, course: Course) -> Driver:
    speed = crank_speeds(design)[0]
    end = 2 * np.pi * (course.lead_in + course.judged)
    offset = np.radians((design.side_offset_deg + 180) % 360 - 180)
    left_lead = offset * np.sign(design.travel_per_turn_mm)

    def drive(latest: Samples) -> list[float] | None:
        left, right = latest.motor_angle[-1]
        if min(left, right) >= end:
            return None
        lead = left_lead + left - right if course.in_step else 0
        shares = np.clip(1 - _SLOWING_PER_RAD * np.array([lead, -lead]), _SLOWEST_IN_STEP, 1)
        return list(speed * shares)

    return drive


def _measured(design: Design, rollout: Rollout, judged: int, notes: list[str]) -> Smoke:
    """Speed and heading swing within each turn, so they are judged over whole turns."""
    turns = rollout.samples.motor_angle / (2 * np.pi)
    since = int(abs(turns.mean(axis=1) - (turns[-1].mean() - judged)).argmin())
    elapsed = max(rollout.time[-1] - rollout.time[since], rollout.interval)
    turned = turns[-1] - turns[since]
    east, north, _ = rollout.base.position[-1] - rollout.base.position[since]
    heading = rollout.yaw[since]
    reached_rpm = float(turned.min() * 60 / elapsed)
    if reached_rpm < _LAGGING_SHARE * design.rpm:
        reach = f"they reach {reached_rpm:.0f} of {design.rpm:g} rpm"
        notes.append(f"The motors are at their torque limit: {reach}.")
    figures = replace(measure(rollout, refuse_torn=False), notes=notes)
    return Smoke(
        **{each.name: getattr(figures, each.name) for each in fields(WalkFigures)},
        crank_turns=float(turns[-1].min()),
        reached_rpm=reached_rpm,
        travel_m=float(east * np.cos(heading) + north * np.sin(heading)),
        predicted_travel_m=float(abs(design.travel_per_turn_mm * turned.mean()) / 1000),
        yaw_drift_deg_per_10s=float(np.degrees(rollout.yaw[-1] - heading) * 10 / elapsed),
        passed=False,
        failures=[],
    )
