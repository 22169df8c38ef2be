"""How near a linkage comes to locking, and whether the play in its joints could take it there."""

from collections.abc import Mapping

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.errors import JamError
from strandbeest.linkage.definition import CRANK, FRAME, Dyad, Hole, Linkage
from strandbeest.linkage.solver import Motion, slackness


def _triangle(
    motion: Motion, base: tuple[str, str], distances: tuple[str, str]
) -> tuple[Floats, float, float]:
    return (
        np.abs(motion.pins[base[1]] - motion.pins[base[0]]),
        motion.lengths[distances[0]],
        motion.lengths[distances[1]],
    )


def jam_margin_mm(motion: Motion, dyad: Dyad) -> Floats:
    """At each angle, how far the dyad's ends are from where it would lie straight or folded flat."""
    span, first, second = _triangle(motion, dyad.base, dyad.distances)
    return slackness(span, 0, first, second)


def transmission_deg(motion: Motion, dyad: Dyad) -> Floats:
    """At each angle, the acute angle between the dyad's two links."""
    span, first, second = _triangle(motion, dyad.base, dyad.distances)
    return np.degrees(
        np.arccos(np.minimum(1, abs(first**2 + second**2 - span**2) / (2 * first * second)))
    )


def loop_holes(linkage: Linkage, dyad: Dyad) -> list[Hole]:
    """The holes round the shortest loop that a dyad closes."""
    earlier = linkage.dyads[: linkage.dyads.index(dyad)]
    placed = [FRAME, CRANK, *(link for other in earlier for link in other.links)]
    routes: dict[str, list[Hole]] = {dyad.base[0]: []}
    queue = [dyad.base[0]]
    for pin in queue:
        for body in (body for body in placed if pin in linkage.bodies[body]):
            for onward in linkage.bodies[body]:
                if onward not in routes:
                    routes[onward] = [*routes[pin], (body, pin), (body, onward)]
                    queue.append(onward)
    own = [
        (link, pin)
        for link, end in zip(dyad.links, dyad.base, strict=True)
        for pin in (end, dyad.pin)
    ]
    return [hole for hole in own + routes[dyad.base[1]] if hole in linkage.holes]


def worst_play_mm(linkage: Linkage, dyad: Dyad, clearances: Mapping[Hole, float]) -> float:
    """The sum of the radial clearances round a dyad's loop. `clearances` are on the diameter."""
    return sum(clearances[hole] for hole in loop_holes(linkage, dyad)) / 2


def require_whole_turn(motion: Motion) -> None:
    for pin, rule in motion.linkage.pins.items():
        if not np.isnan(motion.pins[pin]).any():
            continue
        if not rule.distances:
            raise JamError(
                f"The linkage cannot turn: {' and '.join(rule.base)} meet, so pin {pin} has no place."
            )
        span, first, second = _triangle(motion, rule.base, rule.distances)
        keys = [f"lengths.{name}" for name in rule.distances]
        if span.max() - (first + second) > abs(first - second) - span.min():
            worst, need = (
                span.argmax(),
                f"{keys[0]} + {keys[1]} is {first + second:.2f} mm and must be more",
            )
        else:
            worst, need = (
                span.argmin(),
                f"{' and '.join(keys)} differ by {abs(first - second):.2f} mm, which must be less",
            )
        if motion.linkage.is_rigid(pin):
            raise JamError(
                f"Link {motion.linkage.bodies_with(pin, *rule.base)[0]} cannot be made, so the linkage cannot turn: "
                f"{' and '.join(rule.base)} are {span[worst]:.2f} mm apart on it, and {need} than that, or the same "
                f"if {pin} is in line with them.{_changed_lengths(motion)}"
            )
        crank = motion.linkage.crank
        raise JamError(
            f"The linkage cannot turn: pin {pin} jams at a crank angle of {np.degrees(motion.angles[worst]):.0f}°, "
            f"where {' and '.join(rule.base)} are {span[worst]:.2f} mm apart. {need} than that. Change those, or "
            f"shorten the crank (lengths.{crank}, {motion.lengths[crank]:g} mm).{_changed_lengths(motion)}"
        )


def _changed_lengths(motion: Motion) -> str:
    """Points at the likely cause: the lengths out of proportion with the linkage's own."""
    ratios = {
        name: motion.lengths[name] / own for name, own in motion.linkage.lengths.items() if own
    }
    scale = np.median(list(ratios.values()))
    changed = [f"lengths.{name}" for name, ratio in ratios.items() if not np.isclose(ratio, scale)]
    return f" Changed from the linkage's own: {', '.join(changed)}." if changed else ""


def require_room_for_play(motion: Motion, clearances: Mapping[Hole, float]) -> None:
    linkage = motion.linkage
    for dyad in linkage.dyads:
        margin, play = jam_margin_mm(motion, dyad).min(), worst_play_mm(linkage, dyad, clearances)
        if play >= margin:
            holes = loop_holes(linkage, dyad)
            joints = [
                j.name
                for j in linkage.joints.values()
                if {(j.parent, j.pin), (j.child, j.pin)} & set(holes)
            ]
            raise JamError(
                f"The leg could jam at {dyad.name}: the worst-case play round that loop is {play:.2f} mm and its jam "
                f"margin only {margin:.2f} mm. Set joints.NAME.clearance to under {2 * margin / len(holes):.2f} on "
                f"average for {', '.join(joints)}, or raise scale.{_changed_lengths(motion)}"
            )
