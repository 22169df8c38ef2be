"""The things of a leg that the planner must keep apart."""

from enum import IntEnum
from typing import NamedTuple


class ThingKind(IntEnum):
    LINK = 0
    SCREW = 1
    WEBS = 2


class Thing(NamedTuple):
    """A link, a screw or the crank's webs. It is a tuple, since the planner hashes it often."""

    kind: ThingKind
    name: str = ""
    """Of the link, or of the screw's pin."""

    @classmethod
    def link(cls, name: str) -> "Thing":
        return cls(ThingKind.LINK, name)

    @classmethod
    def screw(cls, pin: str) -> "Thing":
        return cls(ThingKind.SCREW, pin)

    @property
    def label(self) -> str:
        """For messages only."""
        if self.kind is ThingKind.LINK:
            return f"link {self.name}"
        if self.kind is ThingKind.SCREW:
            return f"the screw at {self.name}"
        return "the crank webs"


WEBS = Thing(ThingKind.WEBS)


class Pair(NamedTuple):
    first: Thing
    second: Thing
    mirrored: bool
    """Whether the second is in the mirrored leg."""
