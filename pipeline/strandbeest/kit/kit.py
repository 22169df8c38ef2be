"""The kit: every piece, on the body that carries it.

The machine's frame is x forward, y up and w to the right, from the middle of the crank axis. Every part's z lies
along w, so a piece's place is a 2D pose in its body's frame and a height.
"""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import ArrayLike
from strandbeest_parts.outline import moved
from strandbeest_parts.part import Part

from strandbeest.arrays import Floats, Points
from strandbeest.design.design import Design
from strandbeest.kit.plan.plan import Plan
from strandbeest.linkage.definition import CRANK, FRAME

SIDES = ("left", "right")


@dataclass(frozen=True)
class Body:
    """The frame, a side's crank, or one link of one leg. `role` is its name in the linkage."""

    role: str
    side: str = ""
    leg: int = 0
    """From 1, outward from the motor."""
    phase_deg: float = 0.0
    mirrored: bool = False

    @property
    def name(self) -> str:
        return f"{self.side}{self.leg or ''}_{self.role}".lstrip("_")

    def joined_to(self, role: str) -> "Body":
        return (
            Body(FRAME)
            if role == FRAME
            else Body(CRANK, self.side)
            if role == CRANK
            else replace(self, role=role)
        )


@dataclass(frozen=True, eq=False)
class Piece:
    """One copy of a part. A flipped piece is turned over about its own x axis, so its z runs toward -w."""

    part: Part
    body: Body
    w: float
    at: complex = 0
    turn: complex = 1
    flipped: bool = False
    axes: frozenset[str] = frozenset()
    """The pins that it sits on. Pieces on one pin are meant to touch."""
    step: int = 0
    """When it goes in. A side's steps count outward, and legs are first screwed together on their own."""

    def w_at(self, z: float) -> float:
        return self.w - z if self.flipped else self.w + z

    def w_range(self, bottom: float = 0, top: float | None = None) -> tuple[float, float]:
        low, high = sorted((self.w_at(bottom), self.w_at(self.part.height if top is None else top)))
        return low, high

    def in_body(self, shape: shapely.Geometry) -> shapely.Geometry:
        return moved(shape, self.at, self.turn, self.flipped)


@dataclass(frozen=True)
class Fastener:
    """A screw or rod with a nut on it."""

    name: str
    screw: Piece
    nut: Piece
    nut_is_captive: bool = False


@dataclass
class Pieces:
    """What one part of the layout adds."""

    pieces: list[Piece] = field(default_factory=list)
    fasteners: list[Fastener] = field(default_factory=list)

    def lay(
        self,
        part: Part,
        body: Body,
        out: float,
        *,
        at: complex = 0,
        turn: complex = 1,
        z_outward: bool = False,
        on: tuple[str, ...] = (),
        step: int = 0,
    ) -> Piece:
        """Add a part on the left side, with its innermost face `out` from the machine's middle."""
        w = -out if z_outward else -out - part.height
        self.pieces.append(Piece(part, body, w, at, turn, z_outward, frozenset(on), step))
        return self.pieces[-1]

    def taken(self, axis: str, *families: str) -> list[tuple[float, float]]:
        """How far out each piece of these families on an axis starts and ends."""
        ranges = [
            piece.w_range()
            for piece in self.pieces
            if axis in piece.axes and piece.part.family in families
        ]
        return [(-high, -low) for low, high in ranges]


@dataclass(frozen=True, eq=False)
class Kit:
    design: Design
    plan: Plan
    pieces: tuple[Piece, ...]
    fasteners: tuple[Fastener, ...]

    @cached_property
    def quantities(self) -> Counter[Part]:
        return Counter(piece.part for piece in self.pieces)

    @cached_property
    def bodies(self) -> tuple[Body, ...]:
        return tuple(dict.fromkeys(piece.body for piece in self.pieces))

    @cached_property
    def names(self) -> dict[Piece, str]:
        """A name of its own for every piece, such as left1_j.washer-m3.2."""
        seen: Counter[str] = Counter()
        names = {}
        for piece in self.pieces:
            seen[name := f"{piece.body.name}.{piece.part.name}"] += 1
            names[piece] = f"{name}.{seen[name]}"
        return names

    def describe(self, piece: Piece) -> str:
        """For messages, such as: j of left leg 1."""
        body = piece.body
        owner = (
            f"{body.side} leg {body.leg}"
            if body.leg
            else f"the {body.side} {body.role}".replace("  ", " ")
        )
        joint = [
            axis.split()[-1]
            for axis in piece.axes
            if axis.startswith("leg ") and len(piece.axes) == 1
        ]
        return f"{piece.part.name}{''.join(f' at pin {pin}' for pin in joint)} of {owner}"

    def start_angle(self, side: str) -> float:
        return float(np.radians(self.design.side_offset_deg)) if side == "left" else 0.0

    def pose(self, body: Body, crank_angles: ArrayLike) -> tuple[Points, Points]:
        """A body's origin and x direction when its side's crank is at these angles."""
        angles = np.atleast_1d(crank_angles) + np.radians(body.phase_deg)
        return self.design.motion(angles, body.mirrored).pose(body.role)

    def transforms(
        self, left: float | None = None, right: float | None = None
    ) -> dict[Piece, Floats]:
        """Each piece's 4 × 4 machine-from-part transform, in mm. By default the cranks are as they start."""
        given = {"left": left, "right": right, "": 0.0}
        angles = {
            side: self.start_angle(side) if angle is None else angle
            for side, angle in given.items()
        }
        poses = {body: self.pose(body, angles[body.side]) for body in self.bodies}
        transforms = {}
        for piece in self.pieces:
            (origin,), (direction,) = poses[piece.body]
            at, x, z = (
                origin + direction * piece.at,
                direction * piece.turn,
                -1 if piece.flipped else 1,
            )
            transforms[piece] = np.array(
                [
                    [x.real, -z * x.imag, 0, at.real],
                    [x.imag, z * x.real, 0, at.imag],
                    [0, 0, z, piece.w],
                    [0, 0, 0, 1],
                ]
            )
        return transforms
