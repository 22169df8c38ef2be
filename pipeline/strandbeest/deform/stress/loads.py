"""The wrenches on a leg's links, as (case, place, 6). Cases run through the leg's angles, again and again."""

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.deform.links.leg import Leg
from strandbeest.errors import CheckError
from strandbeest.kit.bodies import Body, Side
from strandbeest.kit.kit import Kit
from strandbeest.robot.walker.walker import foot_name
from strandbeest.sim.forces import pin_forces
from strandbeest.sim.measure import is_upright, smoothed
from strandbeest.sim.rollout import Rollout

_SLOWEST_SHARE = 0.1
"""Of a foot's mean speed. Where a foot all but stops, a blocked leg springs past the spot instead of stalling."""


def walking(kit: Kit, leg: Leg, rollout: Rollout) -> Floats:
    """Every leg's last whole turn."""
    design, linkage = kit.design, kit.design.linkage
    if not is_upright(rollout) or rollout.samples.motor_angle[-1].min() < 3 * np.pi:
        raise CheckError(
            "The walker falls over or stalls in MuJoCo, so it has no walking loads. Try `simulate` first."
        )

    def in_machine(forces: Floats) -> Floats:
        return np.einsum("sji,sj->si", rollout.base.rotation, smoothed(rollout, forces))[
            :, [0, 2, 1]
        ] * (1, 1, -1)

    on_pins, turns = {name: in_machine(forces) for name, forces in pin_forces(rollout).items()}, []
    down = in_machine(np.tile([0, 0, -design.foot_radius_mm], (len(rollout.time), 1)))
    names = (foot.name for foot in rollout.robot.feet)
    on_feet = dict(zip(names, rollout.samples.foot_force.swapaxes(0, 1), strict=True))
    for body in kit.legs:
        pins, ground = np.zeros((2, len(rollout.time), len(leg.places), 6))
        for name, joint in linkage.joints.items():
            for link, sign in ((joint.child, 1), (joint.parent, -1)):
                if link in linkage.links:
                    pins[:, leg.places.index((link, joint.pin)), :3] += (
                        sign * on_pins[body.name_for(name)]
                    )
        for sole in linkage.soles:
            force = in_machine(on_feet[foot_name(linkage, body, sole)])
            ground[:, leg.foot_place(sole)] = np.hstack([force, np.cross(down, force)])
        turns.append(
            leg.carried(*(_over_a_turn(kit, leg, rollout, body, each) for each in (ground, pins)))
        )
    return np.concatenate(turns)


def _over_a_turn(kit: Kit, leg: Leg, rollout: Rollout, body: Body, wrenches: Floats) -> Floats:
    """From samples in the machine's frame to the leg's angles, in its links' frames."""
    # A mirrored leg is the same leg turned over, and the left side is the mirror image of the right.
    flips = np.array(
        [-1 if body.mirrored else 1, 1, -1 if body.mirrored != (body.side is Side.LEFT) else 1]
    )
    turned = rollout.samples.motor_angle[:, 0 if body.side is Side.LEFT else 1]
    last = turned > turned[-1] - 2 * np.pi
    angles = (
        kit.start_angle(body.side)
        + np.radians(body.phase_deg)
        + np.sign(kit.design.travel_per_turn_mm) * turned
    )
    angles = (np.pi - angles if body.mirrored else angles)[last]
    columns = (
        (wrenches[last] * np.concatenate([flips, flips * flips.prod()])).reshape(len(angles), -1).T
    )
    resampled = [np.interp(leg.motion.angles, angles, each, period=2 * np.pi) for each in columns]
    return leg.in_links(np.transpose(resampled).reshape(-1, len(leg.places), 6))


def stalled(kit: Kit, leg: Leg) -> Floats:
    """One foot is blocked at each angle in turn, and takes the whole stall torque, forward and in reverse."""
    turns = []
    for foot in kit.design.linkage.soles:
        path = leg.motion.pins[foot]
        speed = (np.roll(path, -1) - np.roll(path, 1)) * len(path) / (4 * np.pi)
        force = (
            1000
            * kit.design.motor.stall_nm
            / np.maximum(abs(speed), _SLOWEST_SHARE * abs(speed).mean())
        )
        turns.append(pushed(leg, foot, force * np.exp(1j * np.angle(speed))))
    return np.concatenate([*turns, *np.negative(turns)])


def pushed(leg: Leg, foot: str, force: np.ndarray | complex) -> Floats:
    """By a force on a foot, in the leg's plane."""
    applied = np.zeros((len(leg.motion.angles), len(leg.places), 6))
    applied[:, leg.foot_place(foot), 0], applied[:, leg.foot_place(foot), 1] = (
        np.real(force),
        np.imag(force),
    )
    return leg.carried(leg.in_links(applied))
