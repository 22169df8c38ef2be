"""The lizard of Lee and Cooper's gait study, as a Robot. It stands with upper legs level and lower legs upright."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field
from scipy.spatial.transform import Rotation

from strandbeest.arrays import Floats
from strandbeest.files.toml import Table, parse_toml, read_text, validate
from strandbeest.kit.mass.inertia import Inertia
from strandbeest.robot.actuators import Servo
from strandbeest.robot.robot import Body, Foot, Joint, Robot, Shape, Softness, translation

LEGS = ("front_left", "front_right", "hind_left", "hind_right")
_X, _Y, _Z = np.eye(3)
_GIMBAL_SHARE = 0.01
_ELBOW_LIMIT_RAD = np.radians(60)
_SERVO = np.array([3000.0, 150.0, 600.0])
"""Stiffness, damping and the most torque, for the default creature. The study gives none."""
_CONTACT = Softness(0.01, (0.9, 0.95, 0.001))
_STOPS = Softness(0.02, (0.9, 0.95, 0.001))
"""MuJoCo's own defaults, but for a quicker contact."""
_GREENS = ((0.33, 0.52, 0.27), (0.47, 0.64, 0.33))


class Segment(Table):
    mass: float = Field(strict=True, ge=0.001, le=5000)
    length: float = Field(strict=True, ge=0.02, le=10)
    radius: float = Field(strict=True, ge=0.002, le=2)


class Creature(Table):
    """In kg and m. Masses and lengths are the study's; the radii are ours."""

    format: Literal[1] = 1
    friction: float = Field(default=1.0, strict=True, ge=0.05, le=2)
    head: Segment = Segment(mass=3, length=0.5, radius=0.08)
    body: Segment = Segment(mass=40, length=1, radius=0.15)
    upper_leg: Segment = Segment(mass=10, length=0.5, radius=0.06)
    lower_leg: Segment = Segment(mass=10, length=0.5, radius=0.05)
    tail: Segment = Segment(mass=3, length=1.5, radius=0.05)

    @property
    def size(self) -> float:
        """Its legs' length over the default's."""
        return self.upper_leg.length + self.lower_leg.length


def load_creature(path: str | os.PathLike[str] | None) -> Creature:
    values = Creature().model_dump()
    for key, value in (parse_toml(read_text(Path(path)), path) if path else {}).items():
        usual = values.get(key := key.lower())
        is_part = isinstance(usual, dict) and isinstance(value, dict)
        values[key] = (
            usual | {name.lower(): each for name, each in value.items()}
            if usual and is_part
            else value
        )
    return validate(Creature, values)


def lizard_robot(creature: Creature) -> Robot:
    """A universal joint is two hinges, with a light gimbal between them."""
    trunk = creature.body
    bodies, joints, servos, feet = [_segment("body", trunk, _X, -trunk.length / 2, 0)], [], [], []
    mass = (
        trunk.mass
        + creature.head.mass
        + creature.tail.mass
        + 4 * (creature.upper_leg.mass + creature.lower_leg.mass)
    )
    # Torque goes with weight times length, and time with the root of length.
    gains = _SERVO * mass / 126 * creature.size * np.array([1, creature.size**0.5, 1])

    def hang(
        body: Body,
        parent: str,
        at: Floats,
        axes: Mapping[str, Floats],
        strength: float,
        limit: float = 0,
    ) -> None:
        light = _GIMBAL_SHARE * body.inertia.mass
        gimbal = Body(
            f"{body.name}_gimbal",
            Inertia.of(light, np.zeros(3), _GIMBAL_SHARE * np.eye(3) * body.inertia.tensor.max()),
        )
        bodies.extend([gimbal, replace(body, inertia=body.inertia * (1 - _GIMBAL_SHARE))])
        steps = zip(
            axes.items(), (parent, gimbal.name), (gimbal.name, body.name), (at, 0 * at), strict=True
        )
        for (name, axis), above, below, position in steps:
            joints.append(
                Joint(
                    name, "hinge", above, below, position, axis, (-limit, limit) if limit else None
                )
            )
            servos.append(Servo(name, *(gains * strength)))

    hang(
        _segment("head", creature.head, _X, 0, 0),
        "body",
        _X * trunk.length / 2,
        {"head_turn": _Z, "head_lift": -_Y},
        0.1,
    )
    tail = replace(_segment("tail", creature.tail, -_X, 0, 0), friction=0.0)
    hang(tail, "body", -_X * trunk.length / 2, {"tail_turn": _Z, "tail_lift": _Y}, 0.2)
    for leg in LEGS:
        # On either side, a positive angle takes the foot forward, or up and out.
        side, end = (1 if leg.endswith("left") else -1), (1 if leg.startswith("front") else -1)
        shoulder, upper, lower = (
            _X * end * trunk.length / 2 + _Y * side * trunk.radius,
            f"{leg}_upper",
            f"{leg}_lower",
        )
        axes = {f"{leg}_sweep": -side * _Z, f"{leg}_dihedral": side * _X}
        hang(_segment(upper, creature.upper_leg, side * _Y, 0, 1), "body", shoulder, axes, 1)
        axes = {f"{leg}_elbow_out": side * _X, f"{leg}_elbow_forward": -_Y}
        elbow = side * _Y * creature.upper_leg.length
        hang(
            _segment(lower, creature.lower_leg, -_Z, 0, 1), upper, elbow, axes, 1, _ELBOW_LIMIT_RAD
        )
        feet.append(Foot(lower, lower, -_Z * creature.lower_leg.length, creature.lower_leg.radius))
    return Robot(
        "lizard",
        tuple(
            replace(body, friction=creature.friction) if body.friction else body for body in bodies
        ),
        tuple(joints),
        feet=tuple(feet),
        contact=_CONTACT,
        stops=_STOPS,
        servos=tuple(servos),
    )


def _segment(name: str, size: Segment, along: Floats, start: float, shade: int) -> Body:
    """A capsule, with the inertia of a solid cylinder."""
    place = translation(along * (start + size.length / 2))
    place[:3, :3] = Rotation.align_vectors(along, _Z)[0].as_matrix()
    across = size.radius**2 / 4 + size.length**2 / 12
    inertia = Inertia.of(
        size.mass, np.zeros(3), size.mass * np.diag([across, across, size.radius**2 / 2])
    ).moved(place)
    shape = Shape(
        name, "capsule", place, (size.radius, size.length), colour=_GREENS[shade], mass=size.mass
    )
    return Body(name, inertia, (shape,), (replace(shape, name=f"{name}_contact"),))
