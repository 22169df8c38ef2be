"""The largest payload that a design carries safely. Each that is tried gets a walk of its own."""

from strandbeest.deform.stress.margins import Loading, PrintedLeg
from strandbeest.design.load import change_design
from strandbeest.errors import StrandbeestError
from strandbeest.kit.assemble import make_kit
from strandbeest.kit.kit import Kit
from strandbeest.sim.climb import largest
from strandbeest.sim.measure import stall_cause
from strandbeest.strength import loads
from strandbeest.verdict.walked import Walked
from strandbeest.verdict.walks import Straight

_STEP_G = 25
"""The answer is a multiple of this."""
_FIRST_TRY_G = 200
"""It is doubled until it is too much."""
_MOST_G = 10_000
"""No design can be given more."""


def limit_in(walk: Straight, loading: Loading) -> str | None:
    """What, if anything, makes this walk's load unsafe."""
    if not walk.walk.upright:
        return "it falls over"
    if stall_cause(walk.kept_share):
        return "the motors cannot keep up"
    if walk.walk.shoes_bottom_out:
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
    loaded = change_design(kit.design, kit.design.sized_keys | changes)
    try:
        walked = Walked.of(make_kit(loaded))
        wrenches = loads.walking(kit, leg.statics, *walked.loadings)
        return limit_in(walked.straight, leg.under(wrenches, only_hardest=True))
    except StrandbeestError:
        return "it falls over or stalls"
