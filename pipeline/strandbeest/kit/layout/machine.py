"""The whole machine, from a plan."""

from dataclasses import replace

from strandbeest_parts.link import link

from strandbeest.design.design import Design
from strandbeest.kit.kit import Body, Kit, Piece, Pieces
from strandbeest.kit.layout.crankshaft import lay_crankshaft
from strandbeest.kit.layout.frame import lay_middle, lay_side_frame
from strandbeest.kit.layout.legs import lay_legs
from strandbeest.kit.layout.stations import find_stations
from strandbeest.kit.plan.plan import Plan
from strandbeest.kit.plan.shapes import eyes
from strandbeest.kit.plan.stack import Spacing


def lay_out(design: Design, plan: Plan) -> Kit:
    spacing, size = Spacing(design), design.file.links
    links = {
        name: link(
            name,
            tuple(eyes(design, name, plan.pins[name]).items()),
            bars,
            size.width,
            size.thickness,
        )
        for name, bars in plan.bars.items()
    }
    stations = find_stations(design, spacing, plan)
    middle, left = Pieces(), Pieces()
    rods = lay_middle(middle, design, plan, stations)
    for bay in stations.bays:
        lay_legs(left, spacing, plan, links, bay)
    lay_crankshaft(left, spacing, stations)
    lay_side_frame(left, spacing, stations, rods)

    bodies = {
        body: replace(body, side=body.side and "right")
        for body in {piece.body for piece in left.pieces}
    }
    right = {piece: _on_the_right(piece, bodies) for piece in left.pieces}
    fasteners = [replace(each, name=f"left {each.name}") for each in left.fasteners]
    fasteners += [
        replace(
            each,
            name=f"right {each.name}",
            screw=right.get(each.screw, each.screw),
            nut=right[each.nut],
        )
        for each in left.fasteners
    ]
    return Kit(design, plan, (*middle.pieces, *left.pieces, *right.values()), tuple(fasteners))


def _on_the_right(piece: Piece, bodies: dict[Body, Body]) -> Piece:
    """The mirror image, reached by a real rotation: a flat part slides across, and any other is turned over."""
    part, w, turn, flipped = piece.part, -piece.w_at(piece.part.height), piece.turn, piece.flipped
    if not part.is_flat:
        part, twist = part.mirror_image
        w, turn, flipped = -piece.w, turn * twist, not flipped
    return Piece(part, bodies[piece.body], w, piece.at, turn, flipped, piece.axes, piece.step)
