"""A linkage: its pins, links, lengths, assembly branch and feet. x is right and y is up, about the crank axis."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field, StrictBool, StrictInt, StrictStr, StringConstraints

from strandbeest.files.toml import Table

FRAME, CRANK = "frame", "crank"
AXIS, CRANK_PIN = "O", "M"

Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,23}$")]
PinName = Annotated[str, StringConstraints(pattern=r"^[A-Z][A-Za-z0-9]{0,11}$")]
Length = Annotated[float, Field(strict=True)]
"""In any unit. A design's `scale` turns it into mm."""
Signed = Annotated[str, StringConstraints(pattern=r"^(-?[a-z][a-z0-9_]*|0)$")]
"""The name of a length, with a minus before it if wanted, or "0"."""

Hole = tuple[str, str]
"""A body and the pin that turns in it."""


class PinRule(Table):
    """Places a pin from two earlier ones: by its distances from both, or along and left of the line between them."""

    base: tuple[PinName, PinName] = Field(alias="from")
    distances: tuple[Name, Name] | None = None
    side: Literal["left", "right"] | None = None
    along: Signed | None = None
    left: Signed = "0"


@dataclass(frozen=True)
class Joint:
    name: str
    parent: str
    child: str
    pin: str
    closes_loop: bool


@dataclass(frozen=True)
class Dyad:
    """Two links that meet at `pin` and fold as the crank turns. `base` holds their other ends."""

    pin: str
    base: tuple[str, str]
    links: tuple[str, str]
    distances: tuple[str, str]
    name: str
    """Of the joint between them."""


class Linkage(Table):
    """The contents of a linkage file."""

    format: Literal[1] = 1
    title: StrictStr = Field(default="Custom", min_length=1, max_length=60)
    legs: StrictInt = 8
    mirrored: StrictBool = True
    crank: Name
    feet: tuple[PinName, ...] = Field(min_length=1, max_length=4)
    toes: tuple[PinName, ...] = Field(default=(), max_length=4)
    """Further pins that may touch the ground. They do not count as legs."""
    tree_joints: tuple[str, ...] = Field(alias="joints")
    loop_joints: tuple[str, ...]
    lengths: dict[Name, Length] = Field(max_length=100)
    pivots: dict[PinName, tuple[Signed, Signed]] = Field(min_length=1, max_length=6)
    pins: dict[PinName, PinRule] = Field(max_length=30)
    links: dict[Name, Annotated[tuple[PinName, ...], Field(min_length=2, max_length=6)]] = Field(
        max_length=14
    )

    @cached_property
    def bodies(self) -> dict[str, tuple[str, ...]]:
        """The pins on each rigid body, frame and crank included."""
        return {FRAME: (AXIS, *self.pivots), CRANK: (AXIS, CRANK_PIN), **self.links}

    @cached_property
    def pin_names(self) -> tuple[str, ...]:
        return (AXIS, CRANK_PIN, *self.pivots, *self.pins)

    @cached_property
    def joints(self) -> dict[str, Joint]:
        """Every joint by name: the tree, parents first, and then those that close loops."""
        joints = {}
        for name in (f"{FRAME}-{CRANK}", *self.tree_joints, *self.loop_joints):
            parent, child = name.split("-")
            (pin,) = set(self.bodies[parent]) & set(self.bodies[child])
            joints[name] = Joint(name, parent, child, pin, name in self.loop_joints)
        return joints

    @cached_property
    def dyads(self) -> tuple[Dyad, ...]:
        dyads = []
        for pin, rule in self.pins.items():
            if rule.distances and not self.is_rigid(pin):
                first, second = (self.bodies_with(pin, end)[0] for end in rule.base)
                name = (
                    f"{second}-{first}"
                    if f"{second}-{first}" in self.joints
                    else f"{first}-{second}"
                )
                dyads.append(Dyad(pin, rule.base, (first, second), rule.distances, name))
        return tuple(dyads)

    @cached_property
    def screw_pins(self) -> tuple[str, ...]:
        """The moving pins at which links meet each other."""
        return tuple(pin for pin in self.pins if len(self.bodies_with(pin)) > 1)

    @cached_property
    def holes(self) -> tuple[Hole, ...]:
        """Every hole with a running fit. Crank pins and pivot rods are fast in their own body."""
        in_links = [
            (link, pin)
            for link, pins in self.links.items()
            for pin in pins
            if len(self.bodies_with(pin)) > 1
        ]
        return ((FRAME, AXIS), *in_links)

    @cached_property
    def positive_lengths(self) -> frozenset[str]:
        """The lengths that are distances. The rest are coordinates, and may be zero or negative."""
        return frozenset(
            [self.crank, *(name for rule in self.pins.values() for name in rule.distances or ())]
        )

    @property
    def hands(self) -> tuple[bool, ...]:
        """For each leg on one crank pin, whether it is the mirror image of the leg as drawn."""
        return (False, True) if self.mirrored else (False,)

    @property
    def feet_per_pin(self) -> int:
        return len(self.feet) * len(self.hands)

    @property
    def soles(self) -> tuple[str, ...]:
        """Every pin that may touch the ground: the feet, and then the toes."""
        return (*self.feet, *self.toes)

    def is_rigid(self, pin: str) -> bool:
        """Whether a pin is placed from two others on its own link, so that nothing folds there."""
        return bool(self.bodies_with(pin, *self.pins[pin].base))

    def link_of(self, foot: str) -> str:
        """A foot that is also a joint belongs to the first link that lists it."""
        return self.bodies_with(foot)[0]

    def soles_on(self, link: str) -> list[str]:
        return [sole for sole in self.soles if self.link_of(sole) == link]

    def bodies_with(self, *pins: str) -> list[str]:
        return [body for body, own in self.bodies.items() if set(pins) <= set(own)]
