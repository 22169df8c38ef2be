"""The short walks that a design is judged on, with each motor's target simply held."""

from dataclasses import dataclass, fields, replace

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.design.design import Design
from strandbeest.sim.engines.contract import Engine
from strandbeest.sim.figures import WalkFigures
from strandbeest.sim.measure import (
    SLOWEST_SHARE,
    is_upright,
    kept_share,
    measure,
    peak_shaft_torque,
)
from strandbeest.sim.model import crank_speeds
from strandbeest.sim.rollout import Rollout, Samples
from strandbeest.sim.run import run
from strandbeest.sim.steering import SPIN_SHARE
from strandbeest.units import MM_PER_M, S_PER_MINUTE
from strandbeest.verdict.outcome import Walk

JUDGED_TURNS = 2
"""Speed, travel and drift swing within each turn, so they are measured over so many whole ones."""
LOOSE_LEAD_IN = 1.0
"""In turns. Loose pins take longer than tight ones to fall into their stride."""
TIGHT_LEAD_IN = 0.25
_EASING_S = 0.2
_DRIFT_PERIOD_S = 10
"""Drift is given as the turn in this time."""


@dataclass(frozen=True)
class Straight:
    walk: Walk
    rollout: Rollout
    kept_share: float
    """Of the turns asked of the motors."""


@dataclass(frozen=True)
class Turn:
    """On the spot, for one turn of each crank."""

    speeds: list[float]
    degrees: float
    """The way that was asked for."""
    kept_share: float
    upright: bool
    peak_torque_nm: float
    """On a gearbox."""
    rollout: Rollout


def walk_straight(
    design: Design, engine: Engine, lead_in: float = LOOSE_LEAD_IN, speed_share: float = 1
) -> Straight:
    speeds = [speed_share * speed for speed in crank_speeds(design)]
    rollout = _for_turns(engine, speeds, turns=lead_in + JUDGED_TURNS)
    walk = _measured(design, rollout, notes=list(engine.notes))
    return Straight(walk=walk, rollout=rollout, kept_share=kept_share(rollout, speeds))


def turn_on_the_spot(design: Design, engine: Engine, before: list[float], to_left: bool) -> Turn:
    """At the speed that steering uses, easing into it from the speeds `before`."""
    way = 1 if to_left else -1
    speed, _ = crank_speeds(design)
    speeds = [-way * SPIN_SHARE * speed, way * SPIN_SHARE * speed]
    _ease(engine, before, speeds)
    rollout = _for_turns(engine, speeds, turns=1)
    return Turn(
        speeds=speeds,
        degrees=float(way * np.degrees(rollout.yaw[-1] - rollout.yaw[0])),
        kept_share=kept_share(rollout, speeds),
        upright=is_upright(rollout),
        peak_torque_nm=peak_shaft_torque(rollout),
        rollout=rollout,
    )


def _ease(engine: Engine, before: list[float], after: list[float]) -> None:
    """As a driver would. Reversed at once, any motor gives all of its torque."""
    engine.step(np.linspace(before, after, round(_EASING_S / engine.step_s)))


def _for_turns(engine: Engine, speeds: list[float], turns: float) -> Rollout:
    """Until both cranks have made so many, or until a motor that has not counts as stalled."""
    start = engine.state().motor_angle[0]
    wanted = 2 * np.pi * turns

    def drive(latest: Samples) -> list[float] | None:
        made = (latest.motor_angle[-1] - start) * np.sign(speeds)
        return None if made.min() >= wanted else speeds

    return run(engine, drive, seconds=wanted / abs(speeds[0]) / SLOWEST_SHARE)


def _measured(design: Design, rollout: Rollout, notes: list[str]) -> Walk:
    turns = rollout.samples.motor_angle / (2 * np.pi)
    since = _start_of_judged_turns(turns)
    elapsed_s = max(rollout.time[-1] - rollout.time[since], rollout.interval)
    turned = turns[-1] - turns[since]
    predicted_mm = abs(design.travel_per_turn_mm * turned.mean())
    veered_deg = np.degrees(rollout.yaw[-1] - rollout.yaw[since])
    figures = replace(
        measure(rollout, refuse_torn=False),
        notes=notes,
        reached_rpm=float(turned.min() * S_PER_MINUTE / elapsed_s),
    )
    repeatable = {each.name: getattr(figures, each.name) for each in fields(WalkFigures)}
    return Walk(
        **repeatable,
        crank_turns=float(turns[-1].min()),
        travel_m=_forward_travel_m(rollout, since),
        predicted_travel_m=float(predicted_mm / MM_PER_M),
        yaw_drift_deg_per_10s=float(veered_deg * _DRIFT_PERIOD_S / elapsed_s),
    )


def _start_of_judged_turns(turns: Floats) -> int:
    """The sample from which the cranks, on average, have those turns left to make."""
    wanted = turns[-1].mean() - JUDGED_TURNS
    misses = abs(turns.mean(axis=1) - wanted)
    return int(misses.argmin())


def _forward_travel_m(rollout: Rollout, since: int) -> float:
    """From this sample to the last, in the direction that the walker then faced."""
    position = rollout.base.position
    east, north, _ = position[-1] - position[since]
    yaw = rollout.yaw[since]
    return float(east * np.cos(yaw) + north * np.sin(yaw))
