"""Loading a linkage file, and checking that it describes a mechanism with one degree of freedom."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from strandbeest.errors import InputError, suggest
from strandbeest.files.toml import parse_toml, validate
from strandbeest.linkage.definition import AXIS, CRANK, CRANK_PIN, FRAME, Linkage

BUILT_IN = {path.stem: path for path in sorted((Path(__file__).parent / "data").glob("*.toml"))}


@lru_cache(maxsize=16)
def parse_linkage(text: str, source: str) -> Linkage:
    linkage = validate(Linkage, parse_toml(text, source), prefix=f"{source}: ")
    # Each check relies on those before it.
    for check in (_pin_faults, _link_faults, _joint_faults, _rigidity_faults):
        if faults := list(check(linkage)):
            raise InputError("\n".join(f"{source}: {fault}" for fault in faults))
    return linkage


def _pin_faults(linkage: Linkage) -> Iterator[str]:
    used: list[tuple[str, str]] = [("crank", linkage.crank)]
    used += [(f"pivots.{pin}", name) for pin, place in linkage.pivots.items() for name in place]
    known = [AXIS, CRANK_PIN, *linkage.pivots]
    for pin, rule in linkage.pins.items():
        for end in rule.base:
            if end not in known:
                yield f"pins.{pin} starts from {end}, which is not defined before it. {suggest(end, known)}"
        by_distances = rule.distances and rule.side and not rule.along and rule.left == "0"
        by_offsets = rule.along and not rule.distances and not rule.side
        if rule.base[0] == rule.base[1] or not (by_distances or by_offsets):
            yield f"pins.{pin} needs two different pins in from, and either distances and side, or along and left."
        used += [(f"pins.{pin}", name) for name in rule.distances or (rule.along or "0", rule.left)]
        known.append(pin)
    for pin in {pin for pin in known if known.count(pin) > 1}:
        yield f"pin {pin} is defined twice. {AXIS} is the crank axis and {CRANK_PIN} the crank pin."
    for place, name in used:
        if name != "0" and name.lstrip("-") not in linkage.lengths:
            yield f"{place} uses the length {name}, which [lengths] lacks. {suggest(name, linkage.lengths)}"


def _link_faults(linkage: Linkage) -> Iterator[str]:
    usable = linkage.pin_names[1:]
    for link, pins in linkage.links.items():
        if link in (FRAME, CRANK, "coupling", "deck", "motor", "battery", "payload"):
            yield f"links.{link}: another part of the kit has that name. Frame and crank need not be listed."
        if len(set(pins)) < len(pins):
            yield f"links.{link} lists a pin twice."
        for pin in pins:
            if pin not in usable:
                yield f"links.{link} uses {pin}, which is not a pin that a link can use. {suggest(pin, usable)}"
    for key, soles in (("feet", linkage.feet), ("toes", linkage.toes)):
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
            yield f"joint {name} should be a body, a dash and a link. The bodies are {', '.join(linkage.bodies)}."
        elif (
            len(set(linkage.bodies[parent]) & set(linkage.bodies[child])) != 1
            or names.count(name) > 1
        ):
            yield f"joint {name} should be listed once, and {parent} and {child} should share exactly one pin."
        elif name in linkage.tree_joints:
            if parent not in reached or child in reached:
                yield f"joints: {name} should hang a new link on one of {', '.join(reached)}, or go in loop_joints."
            reached.append(child)
    for link in linkage.links:
        if link not in reached:
            yield f"links.{link} hangs on nothing: add a joint for it to joints."
    freedom = 3 * (len(linkage.links) + 1) - 2 * (len(names) + 1)
    if freedom != 1:
        yield (
            f"{len(linkage.links)} links and {len(names)} joints have {freedom} degrees of freedom, and one crank "
            "needs 1: three joints for every two links."
        )


def _rigidity_faults(linkage: Linkage) -> Iterator[str]:
    """Every rule must be a fact about a link, and the rules must fix each link's shape."""
    fixed = dict.fromkeys(linkage.links, 0)
    for pin, rule in linkage.pins.items():
        if whole := linkage.bodies_with(pin, *rule.base):
            fixed[whole[0]] += 2
        elif rule.distances and all(linkage.bodies_with(pin, end) for end in rule.base):
            for end in rule.base:
                fixed[linkage.bodies_with(pin, end)[0]] += 1
        else:
            yield f"pins.{pin} is placed from {' and '.join(rule.base)}, but no links join it to both."
    for link, pins in linkage.links.items():
        if fixed[link] != 2 * len(pins) - 3:
            yield f"links.{link} would not be rigid: place each of its pins after the first two from two others on it."
    for pin in linkage.pin_names:
        joints = [joint.name for joint in linkage.joints.values() if joint.pin == pin]
        if len(joints) != len(bodies := linkage.bodies_with(pin)) - 1:
            yield f"pin {pin} joins {', '.join(bodies)}, so it needs {len(bodies) - 1} joints, not {len(joints)}."
