"""The lizard of Lee and Cooper's gait study, as a Robot.

It stands with upper legs level and lower legs upright.
"""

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
from strandbeest.kit.colours import Colour
from strandbeest.kit.mass.inertia import Inertia
from strandbeest.robot.actuators import Servo
from strandbeest.robot.lizard_anatomy import LEGS, Appendage, Freedom, Hinge, Leg
from strandbeest.robot.robot import Body, Foot, Joint, Robot, Shape, Softness, translation

_FORWARD, _LEFT, _UP = np.eye(3)
_TRUNK = "body"
_GIMBAL_SHARE = 0.01
"""The share of a segment's mass that is moved to its gimbal, since a moving body needs some."""
_ELBOW_LIMITS_RAD = (-np.radians(60), np.radians(60))

# A leg's servos in the default creature. The study gives no figures, so these are assumed.
_STIFFNESS_NM_RAD = 3000.0
_DAMPING_NM_S_RAD = 150.0
_MOST_TORQUE_NM = 600.0
_DEFAULT_MASS_KG = 126
"""Of the default creature, which the servos' figures are scaled from."""
_HEAD_STRENGTH = 0.1
"""Of the head's servos, as a share of a leg's."""
_TAIL_STRENGTH = 0.2
"""Of the tail's servos, as a share of a leg's."""

# MuJoCo's own defaults, but for a quicker contact.
_CONTACT = Softness(time_constant=0.01, impedance=(0.9, 0.95, 0.001))
_STOPS = Softness(time_constant=0.02, impedance=(0.9, 0.95, 0.001))

_DARK_GREEN = (0.33, 0.52, 0.27)
_LIGHT_GREEN = (0.47, 0.64, 0.33)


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

    @property
    def mass(self) -> float:
        leg = self.upper_leg.mass + self.lower_leg.mass
        return self.body.mass + self.head.mass + self.tail.mass + len(LEGS) * leg


def load_creature(path: str | os.PathLike[str] | None) -> Creature:
    """The default creature, with whatever the file changes. Its keys may be in any case."""
    values = Creature().model_dump()
    given = parse_toml(read_text(Path(path)), path) if path else {}
    for written_key, value in given.items():
        key = written_key.lower()
        usual = values.get(key)
        if usual and isinstance(usual, dict) and isinstance(value, dict):
            changes = {name.lower(): each for name, each in value.items()}
            values[key] = usual | changes
        else:
            values[key] = value
    return validate(Creature, values)


def lizard_robot(creature: Creature) -> Robot:
    builder = _Builder(creature)
    builder.add_head()
    builder.add_tail()
    for leg in LEGS:
        builder.add_leg(leg)
    return Robot(
        name="lizard",
        bodies=tuple(builder.bodies),
        joints=tuple(builder.joints),
        feet=tuple(builder.feet),
        contact=_CONTACT,
        stops=_STOPS,
        servos=tuple(builder.servos),
    )


class _Builder:
    """It starts with the trunk, whose middle is the robot's origin."""

    def __init__(self, creature: Creature) -> None:
        self._creature = creature
        self._trunk_front = _FORWARD * creature.body.length / 2
        trunk = self._segment(
            _TRUNK, creature.body, along=_FORWARD, start=-creature.body.length / 2
        )
        self.bodies = [trunk]
        self.joints: list[Joint] = []
        self.servos: list[Servo] = []
        self.feet: list[Foot] = []

    def add_head(self) -> None:
        head = Appendage.HEAD
        self._hang(
            self._segment(head.value, self._creature.head, along=_FORWARD),
            parent=_TRUNK,
            at=self._trunk_front,
            axes={
                Hinge(head, Freedom.TURN): _UP,
                Hinge(head, Freedom.LIFT): -_LEFT,
            },
            strength=_HEAD_STRENGTH,
        )

    def add_tail(self) -> None:
        tail = Appendage.TAIL
        segment = self._segment(tail.value, self._creature.tail, along=-_FORWARD)
        self._hang(
            replace(segment, friction=0.0),
            parent=_TRUNK,
            at=-self._trunk_front,
            axes={
                Hinge(tail, Freedom.TURN): _UP,
                Hinge(tail, Freedom.LIFT): _LEFT,
            },
            strength=_TAIL_STRENGTH,
        )

    def add_leg(self, leg: Leg) -> None:
        """On either side, a positive angle takes the foot forward, or up and out."""
        upper = self._creature.upper_leg
        lower = self._creature.lower_leg
        outward = leg.left_sign * _LEFT
        raising_axis = leg.left_sign * _FORWARD
        trunk_end = leg.front_sign * self._trunk_front
        self._hang(
            self._segment(leg.upper_name, upper, along=outward, colour=_LIGHT_GREEN),
            parent=_TRUNK,
            at=trunk_end + outward * self._creature.body.radius,
            axes={
                Hinge(leg, Freedom.SWEEP): -leg.left_sign * _UP,
                Hinge(leg, Freedom.DIHEDRAL): raising_axis,
            },
        )
        self._hang(
            self._segment(leg.lower_name, lower, along=-_UP, colour=_LIGHT_GREEN),
            parent=leg.upper_name,
            at=outward * upper.length,
            axes={
                Hinge(leg, Freedom.ELBOW_OUT): raising_axis,
                Hinge(leg, Freedom.ELBOW_FORWARD): -_LEFT,
            },
            limits=_ELBOW_LIMITS_RAD,
        )
        foot = Foot(
            name=leg.lower_name,
            body=leg.lower_name,
            centre=-_UP * lower.length,
            radius=lower.radius,
        )
        self.feet.append(foot)

    def _hang(
        self,
        body: Body,
        *,
        parent: str,
        at: Floats,
        axes: Mapping[Hinge, Floats],
        strength: float = 1,
        limits: tuple[float, float] | None = None,
    ) -> None:
        """On a universal joint, which is two hinges with a light gimbal between them."""
        gimbal = self._gimbal(body)
        lightened = replace(body, inertia=body.inertia * (1 - _GIMBAL_SHARE))
        self.bodies += [gimbal, lightened]
        inner, outer = axes
        to_gimbal = Joint(
            name=inner.name,
            kind="hinge",
            parent=parent,
            child=gimbal.name,
            position=at,
            axis=axes[inner],
            limits=limits,
        )
        to_body = Joint(
            name=outer.name,
            kind="hinge",
            parent=gimbal.name,
            child=body.name,
            position=0 * at,
            axis=axes[outer],
            limits=limits,
        )
        self.joints += [to_gimbal, to_body]
        self.servos += [self._servo(hinge, strength) for hinge in axes]

    def _gimbal(self, body: Body) -> Body:
        inertia = Inertia.of(
            mass=_GIMBAL_SHARE * body.inertia.mass,
            centre=np.zeros(3),
            tensor=_GIMBAL_SHARE * np.eye(3) * body.inertia.tensor.max(),
        )
        return Body(f"{body.name}_gimbal", inertia, friction=self._creature.friction)

    def _servo(self, hinge: Hinge, strength: float) -> Servo:
        """Torque goes with weight times length, and time with the root of length."""
        creature = self._creature

        def scaled(torque: float) -> float:
            return torque * creature.mass / _DEFAULT_MASS_KG * creature.size

        return Servo(
            joint=hinge.name,
            stiffness=scaled(_STIFFNESS_NM_RAD) * strength,
            damping=scaled(_DAMPING_NM_S_RAD) * creature.size**0.5 * strength,
            most_torque=scaled(_MOST_TORQUE_NM) * strength,
        )

    def _segment(
        self,
        name: str,
        segment: Segment,
        *,
        along: Floats,
        start: float = 0,
        colour: Colour = _DARK_GREEN,
    ) -> Body:
        """A capsule, with the inertia of a solid cylinder."""
        place = translation(along * (start + segment.length / 2))
        rotation, _ = Rotation.align_vectors(along, _UP)
        place[:3, :3] = rotation.as_matrix()
        collider = Shape(
            name=f"{name}_contact",
            kind="capsule",
            body_from_shape=place,
            size=(segment.radius, segment.length),
        )
        visual = replace(collider, name=name, colour=colour, mass=segment.mass)
        return Body(
            name=name,
            inertia=_cylinder_inertia(segment).moved(place),
            visuals=(visual,),
            colliders=(collider,),
            friction=self._creature.friction,
        )


def _cylinder_inertia(segment: Segment) -> Inertia:
    """About its middle, with its axis along z."""
    across = segment.radius**2 / 4 + segment.length**2 / 12
    about_axis = segment.radius**2 / 2
    tensor = segment.mass * np.diag([across, across, about_axis])
    return Inertia.of(mass=segment.mass, centre=np.zeros(3), tensor=tensor)
