"""Gathering all that the guide's template shows."""

from collections import Counter
from dataclasses import dataclass

from strandbeest_parts.family import Family, Kind

from strandbeest.kit.bodies import Side
from strandbeest.kit.kit import Kit
from strandbeest.report.guide.bows import bows
from strandbeest.report.guide.dials import dial
from strandbeest.report.guide.draughtsman import Draughtsman
from strandbeest.report.guide.drawing import Drawing
from strandbeest.report.guide.names import counted
from strandbeest.report.guide.steps import shown_steps
from strandbeest.report.pages import page


@dataclass(frozen=True)
class PrintedPart:
    name: str
    count: int
    picture: Drawing


def guide_html(kit: Kit) -> bytes:
    draw = Draughtsman(kit)
    return page(
        "guide",
        title=f"{kit.design.linkage.title} walker: assembly guide",
        design=kit.design,
        steps=shown_steps(draw),
        parts=_printed_parts(draw),
        bought=_bought(kit),
        bows=bows(draw),
        dials={side: dial(draw, side) for side in Side},
        paths=draw.paths(),  # last, once every outline has been drawn
    )


def _printed_parts(draw: Draughtsman) -> list[PrintedPart]:
    """The largest first."""
    quantities = draw.kit.quantities
    printed = [part for part in quantities if part.kind is Kind.PRINTED]
    printed.sort(key=lambda part: part.footprint.area, reverse=True)
    return [
        PrintedPart(name=part.name, count=quantities[part], picture=draw.part(part))
        for part in printed
    ]


def _bought(kit: Kit) -> Counter[str]:
    not_printed = [piece for piece in kit.pieces if piece.part.kind is not Kind.PRINTED]
    return counted(piece for piece in not_printed if piece.part.family is not Family.PAYLOAD)
