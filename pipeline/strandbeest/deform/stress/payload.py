"""The largest payload that a design carries safely. Each that is tried gets a walk of its own."""

import numpy as np

from strandbeest.deform.stress.margins import Loading, PrintedLeg
from strandbeest.design.design import Design
from strandbeest.design.load import change_design
from strandbeest.errors import StrandbeestError
from strandbeest.kit.kit import Kit
from strandbeest.sim.climb import largest
from strandbeest.sim.simulate import Simulation, simulate
from strandbeest.strength import loads
from strandbeest.units import S_PER_MINUTE
from strandbeest.verdict.outcome import SLOWEST_SHARE

_STEP_G = 25
"""The answer is a multiple of this."""
_FIRST_TRY_G = 200
"""It is doubled until it is too much."""
_MOST_G = 10_000
"""No design can be given more."""
_TURNS = 3
"""Of the crank, in each walk."""


def walk_of(design: Design) -> Simulation:
    return simulate(design, seconds=_TURNS * S_PER_MINUTE / design.rpm)


def limit_in(walk: Simulation, loading: Loading) -> str | None:
    """What, if anything, makes this walk's load unsafe."""
    if not walk.figures.upright:
        return "it falls over"
    turned_rad = walk.rollout.samples.motor_angle[-1].min()
    if turned_rad < SLOWEST_SHARE * _TURNS * 2 * np.pi:
        return "the motors cannot keep up"
    if walk.figures.shoes_bottom_out:
        return "the shoes bottom out"
    if not loading.is_safe:
        return "the links have less than a margin of 2"
    return None


def largest_payload(kit: Kit, leg: PrintedLeg) -> tuple[int, str]:
    """In grams, to the step below, and what stops it carrying more."""
    limits_by_steps = {_MOST_G // _STEP_G + 1: "no more can be set"}

    def is_safe(steps: int) -> bool:
        limit = _limit_with(kit, leg, payload_g=steps * _STEP_G)
        if limit:
            limits_by_steps[steps] = limit
        return not limit

    safe = 0
    tried = _FIRST_TRY_G // _STEP_G
    while tried < min(limits_by_steps) and is_safe(tried):
        safe = tried
        tried *= 2
    more = largest(
        passes=lambda steps: is_safe(safe + steps),
        fails_at=min(limits_by_steps) - safe,
        progress=lambda share: None,
    )
    least_unsafe = min(limits_by_steps)
    return (safe + more) * _STEP_G, limits_by_steps[least_unsafe]


def _limit_with(kit: Kit, leg: PrintedLeg, payload_g: int) -> str | None:
    changes = {"load.payload_g": payload_g, "feet.contact": "sphere"}
    loaded = change_design(kit.design, changes)
    try:
        walk = walk_of(loaded)
        wrenches = loads.walking(kit, leg.statics, walk.rollout)
        return limit_in(walk, leg.under(wrenches, only_hardest=True))
    except StrandbeestError:
        return "it falls over or stalls"
