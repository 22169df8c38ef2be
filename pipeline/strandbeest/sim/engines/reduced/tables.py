"""Everything about one side that is a periodic function of its motor's angle. SI units, in the base's frame."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from strandbeest_parts.part import Part

from strandbeest.arrays import Floats, Points
from strandbeest.kit.kit import SIDES, Body, Kit
from strandbeest.kit.mass.inertia import Inertia
from strandbeest.linkage.definition import CRANK, FRAME
from strandbeest.linkage.solver import whole_turn
from strandbeest.robot.walker import KG_PER_G, M_PER_MM, motors_of

ANGLES = 360

# The columns of `Tables.sides`. RATE columns on from each is its derivative by the motor's angle.
MOMENT_X, MOMENT_Z, IXX, IYY, IZZ, IXY, IXZ, IYZ = range(8)
FLOW_X, FLOW_Z, SPIN_X, SPIN_Y, SPIN_Z, CRANK_INERTIA, FRICTION = range(8, 15)
"""FLOW and SPIN are the linear and angular momentum at unit crank speed. FRICTION is every hinge's, at the crank."""
RATE = 15


@dataclass(frozen=True, eq=False)
class Tables:
    """Arrays over the angle end with a copy of their first row."""

    mass: float
    moment_y: float
    sides: Floats
    """(side, angle, column). The first side carries the frame as well."""
    balls: Floats
    """(ball, angle, 5): x, z, their rates, and the link's rate of turn about y. The feet come first, then the knees."""
    ball_facts: Floats
    """(ball, 3): side, y and radius."""
    feet: int
    turns: dict[str, Floats]
    """How far each body has turned about y."""


def tabulate(kit: Kit, inertias: Mapping[Part, Inertia]) -> Tables:
    design, moments = kit.design, _body_moments(kit, inertias)
    linkage, sides = design.linkage, []
    turns: dict[str, Floats] = {}
    links = {piece.body: piece for piece in kit.pieces if piece.part.family == "link"}
    feet: list[tuple[Points, str, tuple[float, ...]]] = []
    knees = feet.copy()
    for index, (side, motor) in enumerate(zip(SIDES, motors_of(design), strict=True)):
        angles = kit.start_angle(side) + np.sign(design.travel_per_turn_mm) * whole_turn(ANGLES)
        crank = Body(CRANK, side)
        poses = {
            Body(FRAME): (0j * angles, 1 + 0j * angles),
            crank: (0j * angles, np.exp(1j * angles)),
        }
        hinges = [(Body(FRAME), crank)]
        for leg in {body.leg: body for body in links if body.side == side}.values():
            motion = design.motion(angles + np.radians(leg.phase_deg), leg.mirrored)
            own = {role: leg.joined_to(role) for role in linkage.bodies}
            poses |= {own[link]: motion.pose(link) for link in linkage.links}
            hinges += [
                (own[joint.parent], own[joint.child])
                for joint in linkage.joints.values()
                if joint.child != CRANK
            ]
            for pin in (
                *linkage.soles,
                *(pin for pin in linkage.screw_pins if pin not in linkage.soles),
            ):
                body, is_foot = own[linkage.bodies_with(pin)[0]], pin in linkage.soles
                radius = design.foot_radius_mm if is_foot else design.file.links.width / 2
                facts = (index, -np.mean(links[body].w_range()) * M_PER_MM, radius * M_PER_MM)
                (feet if is_foot else knees).append((motion.pins[pin] * M_PER_MM, body.name, facts))
        origins, directions = (np.array(each) for each in zip(*poses.values(), strict=True))
        steps = -np.angle(
            np.roll(directions, -1, axis=1) / directions
        )  # the machine's w is the base's -y
        turns |= dict(
            zip(
                (body.name for body in poses),
                np.cumsum(np.insert(steps, 0, 0, axis=1), axis=1),
                strict=True,
            )
        )
        rates = dict(
            zip(poses, (steps + np.roll(steps, 1, axis=1)) * ANGLES / (4 * np.pi), strict=True)
        )
        own_moments = np.array(
            [moments[body] * (body.side == side or index == 0) for body in poses]
        )
        columns = _inertia_columns(origins * M_PER_MM, directions, own_moments)
        columns[CRANK_INERTIA] += motor.armature
        columns[FRICTION] = design.file.friction.joint_torque_nm * sum(
            abs(rates[one] - rates[two]) for one, two in hinges
        )
        sides.append(np.vstack([columns, _rate(columns)]).T)
    centres, bodies, ball_facts = zip(*feet, *knees, strict=True)
    places, spins = np.array(centres), np.diff([turns[body] for body in bodies], axis=1)
    spins = (spins + np.roll(spins, 1, axis=1)) * ANGLES / (4 * np.pi)
    balls = np.stack(
        [places.real, places.imag, _rate(places).real, _rate(places).imag, spins], axis=-1
    )
    total = sum(moments.values(), np.zeros((4, 4)))
    return Tables(
        total[3, 3],
        -total[2, 3],
        _closed(np.array(sides)),
        _closed(balls),
        np.array(ball_facts),
        len(feet),
        turns,
    )


def _body_moments(kit: Kit, inertias: Mapping[Part, Inertia]) -> dict[Body, Floats]:
    """Each body's `Inertia.moments`, in its own frame with the machine's axes, in kg and m."""
    at, turn, w, flip = np.array(
        [(p.at, p.turn, p.w, -1 if p.flipped else 1) for p in kit.pieces], dtype=complex
    ).T
    zero, flip = np.zeros(len(at)), flip.real
    rows = [
        [turn.real, -flip * turn.imag, zero, at.real],
        [turn.imag, flip * turn.real, zero, at.imag],
        [zero, zero, flip, w.real],
    ]
    transforms = np.concatenate(
        [np.array(rows) * M_PER_MM, [[zero, zero, zero, zero + 1]]]
    ).transpose(2, 0, 1)
    placed = (
        transforms
        @ np.array([inertias[piece.part].moments for piece in kit.pieces])
        @ transforms.swapaxes(1, 2)
    )
    index = {body: number for number, body in enumerate(kit.bodies)}
    sums = np.zeros((len(index), 4, 4))
    np.add.at(sums, [index[piece.body] for piece in kit.pieces], placed * KG_PER_G)
    return dict(zip(index, sums, strict=True))


def _inertia_columns(origin: Points, direction: Points, moments: Floats) -> Floats:
    """Sums over bodies, for points p = origin + direction q in the plane. The poses are (body, angle)."""
    (xx, xy, xw, x), (_, yy, yw, y), (_, _, ww, w), (_, _, _, mass) = moments.transpose(1, 2, 0)[
        ..., None
    ]
    arm, spread = direction * (x + 1j * y), xx + yy
    origin_rate, arm_rate, direction_rate = _rate(origin), _rate(arm), _rate(direction)
    first = (mass * origin + arm).sum(axis=0)
    radial = (mass * abs(origin) ** 2 + 2 * (origin.conj() * arm).real + spread).sum(axis=0)
    squared = (mass * origin**2 + 2 * origin * arm + direction**2 * (xx - yy + 2j * xy)).sum(axis=0)
    sideways = (w * origin + direction * (xw + 1j * yw)).sum(axis=0)
    spin = (
        origin.conj() * (mass * origin_rate + arm_rate)
        + arm.conj() * origin_rate
        + spread * direction.conj() * direction_rate
    )
    energy = (
        mass * abs(origin_rate) ** 2
        + 2 * (origin_rate.conj() * arm_rate).real
        + spread * abs(direction_rate) ** 2
    )
    return np.array(
        [
            *(first.real, first.imag),
            *(
                (radial - squared.real) / 2 + ww.sum(),
                radial,
                (radial + squared.real) / 2 + ww.sum(),
            ),
            *(sideways.real, -squared.imag / 2, sideways.imag),
            *(_rate(first).real, _rate(first).imag),
            *(-_rate(sideways).imag, -spin.imag.sum(axis=0), _rate(sideways).real),
            *(energy.sum(axis=0), 0 * radial),
        ]
    )


def _rate(values: np.ndarray) -> np.ndarray:
    return (np.roll(values, -1, axis=-1) - np.roll(values, 1, axis=-1)) * (ANGLES / (4 * np.pi))


def _closed(table: Floats) -> Floats:
    return np.ascontiguousarray(np.concatenate([table, table[:, :1]], axis=1))
