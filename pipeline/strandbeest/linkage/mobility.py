"""Counting a walker's freedoms and constraints, from its joint graph and constraint Jacobian."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.errors import ArgumentError
from strandbeest.linkage.definition import CRANK, FRAME, Linkage
from strandbeest.linkage.solver import solve

MAX_LEGS = 64
_FREE_BODY_DOF = 6
_LOOP_CONSTRAINTS = 5
"""What the hinge that closes a loop takes away: every freedom but its own turn."""
_FIRST_ANGLE_RAD = 1.0
"""The first leg is counted at this arbitrary crank angle, and each other a radian further on."""
_SLIDE_TWIST = (0, 0, 0, 0, 0, 1)
"""Along z, as every joint's axis is."""

Loop = dict[str, int]
"""The joints round a loop: +1 where it runs from a joint's parent to its child, and else -1."""


@dataclass(frozen=True)
class Mobility:
    """A walker's freedoms and constraints, with every body taken as rigid."""

    bodies: int
    """Those that move, a free base included."""
    joints: int
    """Of all legs and cranks. A cylindrical joint counts once."""
    loops: int
    """Independent closed chains of bodies."""
    constraints: int
    """5 a loop, or 4 where it has axial play."""
    non_redundant: int
    """As Simscape Multibody counts: 2 a loop and, on a free base, 1 more for each binding loop."""
    states: int
    """Positions and speeds, as Simscape Multibody counts them. A free base adds 12."""
    min_dof: int
    """Degrees of freedom as Simscape Multibody counts them. It may be negative."""
    true_dof: int
    """Degrees of freedom, from the rank of the constraint Jacobian."""
    binding_loops: list[list[str]]
    """Independent loops with no axial play, as their joints. They bind once parts are imperfect."""
    binding_roles: list[list[str]]
    """The same loops, with each joint named as it is in the linkage."""


@dataclass(frozen=True)
class _Hinge:
    """One joint of the whole machine."""

    name: str
    parent: str
    child: str
    at: complex
    role: str
    """Its name in the linkage."""

    @property
    def twist(self) -> tuple[float, ...]:
        """Of a turn about its axis, which is z."""
        return (0, 0, 1, self.at.imag, -self.at.real, 0)


def count_mobility(
    linkage: Linkage,
    lengths: Mapping[str, float],
    with_play: Collection[str],
    legs: int,
    cranks: int,
    free_base: bool,
) -> Mobility:
    """`with_play` names the linkage's cylindrical joints."""
    units = _count_units(linkage, legs=legs, cranks=cranks)
    hinges = _machine(linkage, lengths, units=units, cranks=cranks)
    sliding = [hinge for hinge in hinges if hinge.role in with_play]
    revolute = [hinge for hinge in hinges if hinge.role not in with_play]
    loops = _loops(hinges)
    binding = _loops(revolute)

    planar_rank = _rank(loops, {hinge.name: hinge.twist for hinge in hinges})
    slide_rank = _rank(loops, {hinge.name: _SLIDE_TWIST for hinge in sliding})
    free_turns = len(hinges) - planar_rank
    free_slides = len(sliding) - slide_rank

    in_tree = len(hinges) - len(loops)
    bodies = in_tree
    base_dof = 0
    non_redundant = planar_rank - len(loops)  # less each cut joint's own turn
    if free_base:
        bodies += 1
        base_dof = _FREE_BODY_DOF
        non_redundant += len(binding)

    roles = {hinge.name: hinge.role for hinge in hinges}
    binding_roles = []
    for loop in binding:
        binding_roles.append([roles[name] for name in loop])
    return Mobility(
        bodies=bodies,
        joints=len(hinges),
        loops=len(loops),
        constraints=_LOOP_CONSTRAINTS * len(loops) - slide_rank,
        non_redundant=non_redundant,
        states=2 * (base_dof + len(hinges) + free_slides),
        min_dof=base_dof + in_tree - non_redundant,
        true_dof=base_dof + free_turns + free_slides,
        binding_loops=[list(loop) for loop in binding],
        binding_roles=binding_roles,
    )


def _count_units(linkage: Linkage, legs: int, cranks: int) -> int:
    """How many copies of the linkage make that many legs. One copy may have several feet."""
    feet = len(linkage.feet)
    units, spare = divmod(legs, feet)
    if spare or not 1 <= legs <= MAX_LEGS:
        reason = f"should be a multiple of {feet}, from 1 to {MAX_LEGS}."
        raise ArgumentError.of("legs", legs, reason)
    if not 1 <= cranks <= units:
        reason = f"each crank needs a leg, so give 1 to {units}."
        raise ArgumentError.of("cranks", cranks, reason)
    return units


def _machine(
    linkage: Linkage, lengths: Mapping[str, float], units: int, cranks: int
) -> list[_Hinge]:
    """Every joint of every leg. The legs are dealt out to the cranks in turn."""
    hinges = {}  # by name, since the legs on one crank share its joint with the frame
    for unit in range(units):
        leg = f"leg{unit + 1}"
        crank = f"{CRANK}{unit % cranks + 1}"
        bodies = {link: f"{leg}_{link}" for link in linkage.links}
        bodies[FRAME] = FRAME
        bodies[CRANK] = crank
        motion = solve(linkage, lengths, angles=_FIRST_ANGLE_RAD + unit)
        for joint in linkage.joints.values():
            owner = crank if joint.child == CRANK else leg
            name = f"{owner}_{joint.name}"
            hinges[name] = _Hinge(
                name=name,
                parent=bodies[joint.parent],
                child=bodies[joint.child],
                at=complex(motion.pins[joint.pin][0]),
                role=joint.name,
            )
    return list(hinges.values())


def _rank(loops: list[Loop], twists: Mapping[str, tuple[float, ...]]) -> int:
    """Of the Jacobian with a column for each twist.

    Six rows for each loop say that the motions round it add up to nothing.
    """
    if not twists:
        return 0
    columns = np.array(list(twists.values()), dtype=float).T
    blocks: list[Floats] = []
    for loop in loops:
        signs = np.array([loop.get(name, 0) for name in twists])
        blocks.append(signs * columns)
    return int(np.linalg.matrix_rank(np.vstack(blocks)))


def _loops(hinges: list[_Hinge]) -> list[Loop]:
    """A basis of the graph's loops: grow a forest, and each joint that it can spare closes one."""
    route: dict[str, Loop] = {}  # from the root of each body's tree to that body
    root: dict[str, str] = {}
    loops = []
    for hinge in hinges:
        for body in (hinge.parent, hinge.child):
            route.setdefault(body, {})
            root.setdefault(body, body)
        to_child = _added(route[hinge.parent], {hinge.name: 1}, sign=1)
        between_roots = _added(to_child, route[hinge.child], sign=-1)
        parent_root = root[hinge.parent]
        child_root = root[hinge.child]
        if child_root == parent_root:
            loops.append(between_roots)
            continue
        child_tree = [body for body in root if root[body] == child_root]
        for body in child_tree:
            route[body] = _added(between_roots, route[body], sign=1)
            root[body] = parent_root
    return loops


def _added(first: Loop, second: Loop, sign: int) -> Loop:
    """One route and then another, which runs backward if `sign` is -1."""
    total = dict(first)
    for name, count in second.items():
        total[name] = total.get(name, 0) + sign * count
    return {name: count for name, count in total.items() if count}
