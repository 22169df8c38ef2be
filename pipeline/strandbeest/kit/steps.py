"""The order in which a kit goes together. Every piece is in exactly one step."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from strandbeest.kit.checks.fasteners import screw_order
from strandbeest.kit.kit import SIDES, Fastener, Kit, Piece
from strandbeest.linkage.definition import CRANK

Kind = Literal["legs", "middle", "coupling", "hang", "bearing", "web", "close"]


@dataclass(frozen=True)
class Step:
    kind: Kind
    pieces: tuple[Piece, ...]
    """What it takes out of the box."""
    legs: tuple[Piece, ...]
    """The pieces of the legs that it hangs, which an earlier step screwed together."""
    fasteners: tuple[Fastener, ...]
    """In an order in which each can be reached."""


def assembly_steps(kit: Kit) -> list[Step]:
    order = screw_order(kit)

    def step(kind: Kind, pieces: list[Piece], legs: list[Piece]) -> Step:
        own = set(pieces)
        fasteners = [
            each for each in order if (each.screw if each.nut_is_captive else each.nut) in own
        ]
        return Step(kind, tuple(pieces), tuple(legs), tuple(fasteners))

    on_legs = [piece for piece in kit.pieces if piece.body.leg]
    steps = [
        step("legs", [piece for piece in on_legs if piece.body.side == side], []) for side in SIDES
    ]
    for kind, pieces in _on_the_frame(kit):
        steps.append(
            step(
                kind,
                pieces,
                [piece for piece in on_legs if kind == "hang" and piece.step == pieces[0].step],
            )
        )
    return steps


def _on_the_frame(kit: Kit) -> Iterator[tuple[Kind, list[Piece]]]:
    last = max(piece.step for piece in kit.pieces)

    def turn(piece: Piece) -> int:
        """The mounts go on with the motors, and shims only as their pin passes through the links."""
        is_shim = piece.body.role == CRANK and piece.part.family == "shim" and piece.step < last
        return max(1, piece.step + is_shim)

    for number, group in groupby(
        sorted((piece for piece in kit.pieces if not piece.body.leg), key=turn), turn
    ):
        pieces = list(group)
        named: dict[int, Kind] = {1: "middle", 2: "coupling", last: "close"}
        between_webs: Kind = (
            "bearing" if any(piece.part.family == "plate" for piece in pieces) else "hang"
        )
        yield named.get(number, between_webs if number % 2 else "web"), pieces
