"""The lizard's legs and hinges as values. Their written names are made from these."""

from dataclasses import dataclass
from enum import Enum
from itertools import product

from strandbeest.kit.bodies import Side


class End(Enum):
    FRONT = "front"
    HIND = "hind"


class Appendage(Enum):
    HEAD = "head"
    TAIL = "tail"


class Freedom(Enum):
    """A way in which a part can swing."""

    TURN = "turn"
    """An appendage, from side to side."""
    LIFT = "lift"
    """An appendage, up and down."""
    SWEEP = "sweep"
    """An upper leg, forward and back."""
    DIHEDRAL = "dihedral"
    """An upper leg, up and down."""
    ELBOW_OUT = "elbow_out"
    """A lower leg, out and in."""
    ELBOW_FORWARD = "elbow_forward"
    """A lower leg, forward and back."""


@dataclass(frozen=True)
class Leg:
    end: End
    side: Side

    @property
    def left_sign(self) -> int:
        return 1 if self.side is Side.LEFT else -1

    @property
    def front_sign(self) -> int:
        return 1 if self.end is End.FRONT else -1

    @property
    def name(self) -> str:
        return f"{self.end.value}_{self.side.value}"

    @property
    def upper_name(self) -> str:
        return f"{self.name}_upper"

    @property
    def lower_name(self) -> str:
        return f"{self.name}_lower"

    @property
    def label(self) -> str:
        """For a reader."""
        return f"{self.end.value} {self.side.value}"


@dataclass(frozen=True)
class Hinge:
    part: Leg | Appendage
    freedom: Freedom

    @property
    def name(self) -> str:
        """Of its joint and its servo."""
        part = self.part.name if isinstance(self.part, Leg) else self.part.value
        return f"{part}_{self.freedom.value}"


LEGS = tuple(Leg(end, side) for end, side in product(End, Side))
"""In the order of the robot's feet."""

_OF_AN_APPENDAGE = (Freedom.TURN, Freedom.LIFT)
_OF_A_LEG = (Freedom.SWEEP, Freedom.DIHEDRAL, Freedom.ELBOW_OUT, Freedom.ELBOW_FORWARD)
HINGES = (
    *(Hinge(part, freedom) for part, freedom in product(Appendage, _OF_AN_APPENDAGE)),
    *(Hinge(leg, freedom) for leg, freedom in product(LEGS, _OF_A_LEG)),
)
"""In the order of the robot's joints and servos."""
