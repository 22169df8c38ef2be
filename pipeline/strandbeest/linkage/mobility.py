"""Counting a walker's freedoms and constraints from its joint graph and its constraint Jacobian."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np

from strandbeest.errors import ArgumentError
from strandbeest.linkage.definition import CRANK, FRAME, Joint, Linkage
from strandbeest.linkage.solver import solve

MAX_LEGS = 64
Loop = dict[str, int]
"""The joints round a loop, each +1 where the loop runs from its parent to its child and -1 otherwise."""


@dataclass(frozen=True)
class Mobility:
    bodies: int
    joints: int
    loops: int
    constraints: int
    non_redundant: int
    states: int
    min_dof: int
    true_dof: int
    binding_loops: list[list[str]]
    """Independent loops with no axial play, each as its joints. They bind once parts are imperfect."""
    binding_roles: list[list[str]]
    """The same loops, with each joint named as it is in the linkage."""


def count_mobility(
    linkage: Linkage,
    lengths: Mapping[str, float],
    with_play: Collection[str],
    legs: int,
    cranks: int,
    free_base: bool,
) -> Mobility:
    """`with_play` names the linkage's cylindrical joints. `non_redundant` and `min_dof` follow Simscape Multibody."""
    units, spare = divmod(legs, len(linkage.feet))
    if spare or not 1 <= legs <= MAX_LEGS:
        raise ArgumentError.of(
            "legs", legs, f"should be a multiple of {len(linkage.feet)}, from 1 to {MAX_LEGS}."
        )
    if not 1 <= cranks <= units:
        raise ArgumentError.of("cranks", cranks, f"each crank needs a leg, so give 1 to {units}.")
    joints, places, roles = _machine(linkage, lengths, units, cranks)
    sliding = [name for name, role in roles.items() if role in with_play]
    loops = _loops(joints)
    binding = _loops([joint for joint in joints if joint.name not in sliding])

    # A column for each joint's turn and each slide; six rows say that the motions round a loop add up to nothing.
    # Every axis is z, so a turn at (x, y) is the twist (0, 0, 1; y, -x, 0) and a slide is (0, 0, 0; 0, 0, 1).
    twists = [
        (joint.name, [0, 0, 1, places[joint.name].imag, -places[joint.name].real, 0])
        for joint in joints
    ]
    twists += [(name, [0, 0, 0, 0, 0, 1]) for name in sliding]
    signs = np.array([[loop.get(name, 0) for name, _ in twists] for loop in loops])
    jacobian = (signs[:, None, :] * np.array([twist for _, twist in twists]).T).reshape(
        -1, len(twists)
    )
    planar_rank = int(np.linalg.matrix_rank(jacobian[:, : len(joints)]))
    slide_rank = int(np.linalg.matrix_rank(jacobian[:, len(joints) :])) if sliding else 0

    base_dof = 6 if free_base else 0
    in_tree = len(joints) - len(loops)
    non_redundant = (
        planar_rank - len(loops) + (len(binding) if free_base else 0)
    )  # less each cut joint's own turn
    return Mobility(
        bodies=in_tree + free_base,
        joints=len(joints),
        loops=len(loops),
        constraints=5 * len(loops) - slide_rank,
        non_redundant=non_redundant,
        states=2 * (len(joints) + base_dof + len(sliding) - slide_rank),
        min_dof=base_dof + in_tree - non_redundant,
        true_dof=base_dof + len(twists) - planar_rank - slide_rank,
        binding_loops=[list(loop) for loop in binding],
        binding_roles=[[roles[name] for name in loop] for loop in binding],
    )


def _machine(
    linkage: Linkage,
    lengths: Mapping[str, float],
    units: int,
    cranks: int,
) -> tuple[list[Joint], dict[str, complex], dict[str, str]]:
    """Every joint of every leg, where it is, and its role. The legs are dealt out to the cranks in turn."""
    joints, places, roles = {}, {}, {}
    for unit in range(units):
        leg, crank = f"leg{unit + 1}", f"{CRANK}{unit % cranks + 1}"
        motion = solve(linkage, lengths, 1.0 + unit)
        body = {FRAME: FRAME, CRANK: crank} | {link: f"{leg}_{link}" for link in linkage.links}
        for joint in linkage.joints.values():
            name = f"{crank if joint.child == CRANK else leg}_{joint.name}"
            joints[name] = replace(
                joint, name=name, parent=body[joint.parent], child=body[joint.child]
            )
            places[name] = complex(motion.pins[joint.pin][0])
            roles[name] = joint.name
    return list(joints.values()), places, roles


def _loops(joints: list[Joint]) -> list[Loop]:
    """A basis of the graph's loops: grow a forest, and each joint that it does not need closes one."""
    route: dict[str, Loop] = {}  # from the root of each body's tree to that body
    root: dict[str, str] = {}
    loops = []
    for joint in joints:
        for body in (joint.parent, joint.child):
            route.setdefault(body, {})
            root.setdefault(body, body)
        through = _added(_added(route[joint.parent], {joint.name: 1}, 1), route[joint.child], -1)
        if (old := root[joint.child]) == root[joint.parent]:
            loops.append(through)
            continue
        for body in [body for body in root if root[body] == old]:
            route[body], root[body] = _added(through, route[body], 1), root[joint.parent]
    return loops


def _added(first: Loop, second: Loop, sign: int) -> Loop:
    total = {name: first.get(name, 0) + sign * second.get(name, 0) for name in first | second}
    return {name: count for name, count in total.items() if count}
