"""Loading a linkage file, and checking that it is a mechanism with one degree of freedom."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from strandbeest.errors import InputError, suggest
from strandbeest.files.toml import parse_toml, validate
from strandbeest.linkage.definition import AXIS, CRANK, CRANK_PIN, FRAME, Linkage, PinRule

_DATA = Path(__file__).parent / "data"
BUILT_IN = {path.stem: path for path in sorted(_DATA.glob("*.toml"))}

_TAKEN_NAMES = (FRAME, CRANK, "coupling", "deck", "motor", "battery", "payload")
"""Of the kit's other parts."""
_BODY_FREEDOMS = 3
"""A body in a plane can move in x and y, and turn."""
_JOINT_CONSTRAINTS = 2
"""A pin joint leaves only the turn."""


@lru_cache(maxsize=16)
def parse_linkage(text: str, source: str) -> Linkage:
    linkage = validate(Linkage, parse_toml(text, source), prefix=f"{source}: ")
    # Each check relies on those before it.
    for check in (_pin_faults, _link_faults, _joint_faults, _rigidity_faults):
        faults = [f"{source}: {fault}" for fault in check(linkage)]
        if faults:
            raise InputError("\n".join(faults))
    return linkage


def _pin_faults(linkage: Linkage) -> Iterator[str]:
    known = [AXIS, CRANK_PIN, *linkage.pivots]
    for pin, rule in linkage.pins.items():
        for end in rule.base:
            if end not in known:
                yield (
                    f"pins.{pin} starts from {end}, which is not defined before it. "
                    f"{suggest(end, known)}"
                )
        if not _is_complete(rule):
            yield (
                f"pins.{pin} needs two different pins in from, and either distances and side, or "
                "along and left."
            )
        known.append(pin)
    repeated = [pin for pin in dict.fromkeys(known) if known.count(pin) > 1]
    for pin in repeated:
        yield f"pin {pin} is defined twice. {AXIS} is the crank axis and {CRANK_PIN} the crank pin."
    yield from _length_faults(linkage)


def _is_complete(rule: PinRule) -> bool:
    """Whether a rule places its pin in exactly one of the two ways."""
    start, end = rule.base
    if start == end:
        return False
    if rule.distances:
        has_offsets = rule.along is not None or rule.left != "0"
        return rule.side is not None and not has_offsets
    return rule.along is not None and rule.side is None


def _length_faults(linkage: Linkage) -> Iterator[str]:
    used: dict[str, tuple[str, ...]] = {"crank": (linkage.crank,)}
    for pin, place in linkage.pivots.items():
        used[f"pivots.{pin}"] = place
    for pin, rule in linkage.pins.items():
        used[f"pins.{pin}"] = rule.sizes
    for key, names in used.items():
        for name in names:
            if name != "0" and name.lstrip("-") not in linkage.lengths:
                choices = suggest(name, linkage.lengths)
                yield f"{key} uses the length {name}, which [lengths] lacks. {choices}"


def _link_faults(linkage: Linkage) -> Iterator[str]:
    usable = [pin for pin in linkage.pin_names if pin != AXIS]
    for link, pins in linkage.links.items():
        if link in _TAKEN_NAMES:
            yield (
                f"links.{link}: another part of the kit has that name. "
                "Frame and crank need not be listed."
            )
        if len(set(pins)) < len(pins):
            yield f"links.{link} lists a pin twice."
        for pin in pins:
            if pin not in usable:
                choices = suggest(pin, usable)
                yield f"links.{link} uses {pin}, which is not a pin that a link can use. {choices}"
    yield from _sole_faults(linkage, "feet", linkage.feet)
    yield from _sole_faults(linkage, "toes", linkage.toes)


def _sole_faults(linkage: Linkage, key: str, soles: tuple[str, ...]) -> Iterator[str]:
    for sole in soles:
        if sole not in linkage.pins:
            yield f"{key}: {sole} is not a moving pin. {suggest(sole, linkage.pins)}"
        elif linkage.soles.count(sole) > 1:
            yield f"{key}: {sole} is listed twice among the feet and the toes. Keep one."


def _joint_faults(linkage: Linkage) -> Iterator[str]:
    reached = [FRAME, CRANK]
    names = (*linkage.tree_joints, *linkage.loop_joints)
    for name in names:
        parent, _, child = name.partition("-")
        if parent not in linkage.bodies or child not in linkage.links:
            bodies = ", ".join(linkage.bodies)
            yield f"joint {name} should be a body, a dash and a link. The bodies are {bodies}."
        elif len(linkage.shared_pins(parent, child)) != 1 or names.count(name) > 1:
            yield (
                f"joint {name} should be listed once, and {parent} and {child} should share "
                "exactly one pin."
            )
        elif name in linkage.tree_joints:
            if parent not in reached or child in reached:
                yield (
                    f"joints: {name} should hang a new link on one of {', '.join(reached)}, or go "
                    "in loop_joints."
                )
            reached.append(child)
    for link in linkage.links:
        if link not in reached:
            yield f"links.{link} hangs on nothing: add a joint for it to joints."
    yield from _freedom_faults(links=len(linkage.links), joints=len(names))


def _freedom_faults(links: int, joints: int) -> Iterator[str]:
    # The file lists neither the crank nor its joint with the frame.
    freedoms = _BODY_FREEDOMS * (links + 1)
    constraints = _JOINT_CONSTRAINTS * (joints + 1)
    left = freedoms - constraints
    if left != 1:
        yield (
            f"{links} links and {joints} joints have {left} degrees of freedom, and one crank "
            "needs 1: three joints for every two links."
        )


def _rigidity_faults(linkage: Linkage) -> Iterator[str]:
    """Every rule must be a fact about a link, and the rules must fix each link's shape."""
    fixed_sizes = dict.fromkeys(linkage.links, 0)
    for pin, rule in linkage.pins.items():
        start, end = rule.base
        with_both = linkage.bodies_with(pin, start, end)
        with_start = linkage.bodies_with(pin, start)
        with_end = linkage.bodies_with(pin, end)
        if with_both:
            fixed_sizes[with_both[0]] += 2
        elif rule.distances and with_start and with_end:
            fixed_sizes[with_start[0]] += 1
            fixed_sizes[with_end[0]] += 1
        else:
            yield f"pins.{pin} is placed from {start} and {end}, but no links join it to both."
    for link, pins in linkage.links.items():
        # Each pin has two coordinates, and the link as a whole is free to move.
        needed = 2 * len(pins) - _BODY_FREEDOMS
        if fixed_sizes[link] != needed:
            yield (
                f"links.{link} would not be rigid: place each of its pins after the first two from "
                "two others on it."
            )
    yield from _joint_count_faults(linkage)


def _joint_count_faults(linkage: Linkage) -> Iterator[str]:
    for pin in linkage.pin_names:
        bodies = linkage.bodies_with(pin)
        needed = len(bodies) - 1
        given = sum(joint.pin == pin for joint in linkage.joints.values())
        if given != needed:
            yield f"pin {pin} joins {', '.join(bodies)}, so it needs {needed} joints, not {given}."
