"""The order in which a kit goes together. Every piece is in exactly one step."""

from dataclasses import dataclass

from strandbeest.kit.bodies import Side
from strandbeest.kit.checks.fasteners import screw_order
from strandbeest.kit.kit import Fastener, Kit, Piece
from strandbeest.kit.order import Work


@dataclass(frozen=True)
class Step:
    work: Work
    pieces: tuple[Piece, ...]
    """What it takes out of the box."""
    legs: tuple[Piece, ...]
    """The pieces of the legs that it hangs, which an earlier step screwed together."""
    fasteners: tuple[Fastener, ...]
    """In an order in which each can be reached."""


def assembly_steps(kit: Kit) -> list[Step]:
    order = screw_order(kit)
    on_legs = [piece for piece in kit.pieces if piece.body.leg]
    on_frame = [piece for piece in kit.pieces if not piece.body.leg]
    steps = []
    for side in Side:
        pieces = tuple(piece for piece in on_legs if piece.body.side is side)
        fasteners = tuple(each for each in order if each.nut.body.leg and each.side is side)
        steps.append(Step(Work.LEGS, pieces, legs=(), fasteners=fasteners))
    for stage in sorted({piece.stage for piece in kit.pieces}):
        step = Step(
            stage.work,
            pieces=tuple(piece for piece in on_frame if piece.stage == stage),
            legs=tuple(piece for piece in on_legs if piece.stage == stage),
            fasteners=tuple(
                each for each in order if each.stage == stage and not each.nut.body.leg
            ),
        )
        steps.append(step)
    return steps
