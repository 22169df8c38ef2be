"""The largest payload that a design carries safely. Each that is tried gets a walk of its own."""

import numpy as np

from strandbeest.deform.stress import loads
from strandbeest.deform.stress.margins import Loading, PrintedLeg
from strandbeest.design.design import Design
from strandbeest.design.load import change_design
from strandbeest.errors import StrandbeestError
from strandbeest.kit.kit import Kit
from strandbeest.sim.climb import largest
from strandbeest.sim.simulate import Simulation, simulate
from strandbeest.verdict.outcome import SLOWEST_SHARE

_STEP_G = 25
_FIRST_TRY_G, _MOST_G = 200, 10_000
_TURNS = 3


def walk_of(design: Design) -> Simulation:
    return simulate(design, seconds=_TURNS * 60 / design.rpm)


def limit_in(walk: Simulation, loading: Loading) -> str | None:
    """What, if anything, makes this walk's load unsafe."""
    limits = {
        "it falls over": not walk.figures.upright,
        "the motors cannot keep up": walk.rollout.samples.motor_angle[-1].min()
        < SLOWEST_SHARE * _TURNS * 2 * np.pi,
        "the shoes bottom out": walk.figures.shoes_bottom_out,
        "the links have less than a margin of 2": not loading.is_safe,
    }
    return next((limit for limit, applies in limits.items() if applies), None)


def largest_payload(kit: Kit, leg: PrintedLeg) -> tuple[int, str]:
    """In grams, to the step below, and what stops it carrying more."""
    limits = {_MOST_G // _STEP_G + 1: "no more can be set"}

    def is_safe(steps: int) -> bool:
        loaded = change_design(
            kit.design, {"load.payload_g": steps * _STEP_G, "feet.contact": "sphere"}
        )
        try:
            walk = walk_of(loaded)
            loading = leg.under(loads.walking(kit, leg.statics, walk.rollout), only_hardest=True)
            limit = limit_in(walk, loading)
        except StrandbeestError:
            limit = "it falls over or stalls"
        if limit:
            limits[steps] = limit
        return not limit

    safe, tried = 0, _FIRST_TRY_G // _STEP_G
    while tried < min(limits) and is_safe(tried):
        safe, tried = tried, 2 * tried
    more = largest(lambda steps: is_safe(safe + steps), min(limits) - safe, lambda _: None)
    return (safe + more) * _STEP_G, limits[min(limits)]
