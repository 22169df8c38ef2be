"""A build's guide.html: what each assembly step shows. Its sentences are in the template."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import shapely
from strandbeest_parts.outline import bar, disc, moved
from strandbeest_parts.part import Family, Kind, Part

from strandbeest.kit.axes import Axis, CrankPin, LegPin, PivotRod, TieRod
from strandbeest.kit.bodies import Side
from strandbeest.kit.kit import Kit, Piece
from strandbeest.kit.order import Work
from strandbeest.kit.plan.stack import end_float
from strandbeest.kit.steps import Step, assembly_steps
from strandbeest.linkage.definition import CRANK_PIN
from strandbeest.linkage.solver import whole_turn
from strandbeest.report.drawings import FADED, INK, WRONG, Draughtsman, Drawing
from strandbeest.report.pages import page

_ANGLE = 0.0
"""Both cranks are drawn at this angle throughout, so that each web can be set just as its picture shows it."""


def guide_html(kit: Kit) -> bytes:
    draw, placed, steps = Draughtsman(kit), list[Piece](), []
    for step in assembly_steps(kit):
        shown = _leg_step(draw, step) if step.work is Work.LEGS else _frame_step(draw, step, placed)
        steps.append({"kind": step.work.name.lower(), "takes": _counted(step.pieces), **shown})
        placed += [] if step.work is Work.LEGS else [*step.pieces, *step.legs]
    printed = sorted(
        (part for part in kit.quantities if part.kind is Kind.PRINTED),
        key=lambda part: -part.footprint.area,
    )
    values = {
        "parts": [(part, kit.quantities[part], draw.part(part)) for part in printed],
        "bought": _counted(
            [
                piece
                for piece in kit.pieces
                if piece.part.kind is not Kind.PRINTED and piece.part.family is not Family.PAYLOAD
            ]
        ),
        "bows": list(_bows(draw)),
        "dials": {side: _dial(draw, side) for side in Side},
    }
    title = f"{kit.design.linkage.title} walker: assembly guide"
    return page("guide", title=title, design=kit.design, steps=steps, paths=draw.paths(), **values)


def _name(part: Part) -> str:
    return part.title or part.name


def _short_name(part: Part) -> str:
    return part.nickname or part.name


def _counted(pieces: Sequence[Piece]) -> Counter[str]:
    return Counter(_name(piece.part) for piece in pieces if piece.part.family is not Family.SHAFT)


def _leg_step(draw: Draughtsman, step: Step) -> dict[str, Any]:
    """The first leg stands for all on its side. Seen from the right, its names face up."""
    design, leg = draw.kit.design, [piece for piece in step.pieces if piece.body.leg == 1]
    motion = design.motion(_ANGLE + np.radians(leg[0].body.phase_deg))
    picture = draw.face(leg, _ANGLE, from_left=False)
    middle = np.mean([at[0] for at in motion.pins.values()])
    for pin in (CRANK_PIN, *design.linkage.pivots, *design.linkage.screw_pins):
        at = complex(motion.pins[pin][0])
        picture.note(pin, at + 10 * (at - middle) / abs(at - middle))
    joints, threaded = [], [piece for piece in leg if piece.part.family is not Family.SHOE]
    for fastener in (each for each in step.fasteners if each.screw.body.leg == 1):
        axis = fastener.axis
        assert isinstance(axis, LegPin)
        pin = axis.pin
        rows = [(piece, _short_name(piece.part)) for piece in threaded if axis in piece.axes]
        joints.append(
            {
                "pin": pin,
                "head_up": fastener.screw.flipped,
                "end_float": end_float(design.fits_at(pin)),
                "picture": draw.stack(rows, complex(motion.pins[pin][0]), _ANGLE, 1),
            }
        )
    count = max(piece.body.leg for piece in step.pieces)
    return {"side": leg[0].body.side, "count": count, "picture": picture, "joints": joints}


def _frame_step(draw: Draughtsman, step: Step, placed: list[Piece]) -> dict[str, Any]:
    new, earlier = [*step.pieces, *step.legs], set(placed)
    recent = [
        piece
        for piece in placed
        if piece.part.family in (Family.PLATE, Family.WEB, Family.LINK, Family.ROD)
    ]
    faces = {
        side: draw.face(
            [piece for piece in recent + new if _reaches(piece, side)],
            _ANGLE,
            side is Side.LEFT,
            earlier,
        )
        for side in Side
    }
    return {
        "faces": faces,
        "plan": draw.plan(placed + new, _ANGLE, earlier),
        "stacks": list(_stacks(draw, step, placed)),
        "legs": sorted({piece.body.leg for piece in step.legs}),
        "webs": {
            piece.body.side: piece.part.name
            for piece in step.pieces
            if piece.part.family is Family.WEB
        },
        "nut": any(piece.part.family is Family.NUT for piece in step.pieces),
    }


def _reaches(piece: Piece, side: Side) -> bool:
    low, high = piece.w_range()
    return low < 0 if side is Side.LEFT else high > 0


def _stacks(draw: Draughtsman, step: Step, placed: list[Piece]) -> Iterator[dict[str, Any]]:
    """The left side's, with outward up the page. The right side's are the same from its own motor outward."""
    design, new = (
        draw.kit.design,
        [piece for piece in (*step.pieces, *step.legs) if max(piece.w_range()) < 0],
    )
    threaded = [
        piece
        for piece in new
        if len(piece.axes) == 1 and piece.part.family not in (Family.MOTOR, Family.SHAFT)
    ]
    places = {axis: draw.axes(piece, _ANGLE)[0] for piece in threaded[::-1] for axis in piece.axes}
    for piece in step.legs[:1]:  # their eyes meet on a crank pin that is not there yet
        crank_pin = next(
            axis for each in step.legs for axis in each.axes if isinstance(axis, CrankPin)
        )
        places[crank_pin] = complex(
            design.motion(_ANGLE + np.radians(piece.body.phase_deg)).pins[CRANK_PIN][0]
        )
    for axis, place in places.items():
        if (
            isinstance(axis, LegPin)
            or axis == TieRod(is_front=False)
            or not (own := [piece for piece in new if axis in piece.axes])[1:]
        ):
            continue
        low, high = (
            min(piece.w_range()[0] for piece in own),
            max(piece.w_range()[1] for piece in own),
        )
        met = [
            piece
            for piece in placed
            if axis in piece.axes
            and piece.part.family not in (Family.ROD, Family.MOTOR, Family.SHAFT)
        ]
        met = [
            piece for piece in met if piece.w_range()[0] < high + 0.3 and piece.w_range()[1] > low
        ]
        rows = [(piece, _short_name(piece.part) + _leg_of(piece)) for piece in own + met]
        fits = [] if isinstance(axis, TieRod) else design.fits_at(axis.pin)
        yield {
            "axis": _caption(axis, place),
            "end_float": end_float(fits) if fits and met else None,
            "picture": draw.stack(rows, place, _ANGLE, -1, set(met)),
        }


def _caption(axis: Axis, place: complex) -> str:
    if isinstance(axis, PivotRod):
        return f"{'front' if place.real > 0 else 'rear'} pivot rod {axis.pin}"
    return "each tie rod" if isinstance(axis, TieRod) else axis.label


def _leg_of(piece: Piece) -> str:
    return f", leg {piece.body.leg}" if piece.body.leg else ""


def _bows(draw: Draughtsman) -> Iterator[dict[str, Any]]:
    """Each bowed link that would also go on upside down, at the angle where that comes nearest to a rod."""
    kit = draw.kit
    leg = [
        piece
        for piece in kit.pieces
        if piece.part.family is Family.LINK and (piece.body.side, piece.body.leg) == (Side.RIGHT, 1)
    ]
    own_pivots = [kit.plan.pivots[PivotRod(pin)] for pin in kit.design.linkage.pivots]
    rods = [
        piece for piece in kit.pieces if piece.part.family is Family.ROD and piece.at in own_pivots
    ]
    for piece in leg:
        bars, pins = kit.plan.bars[piece.part.name], kit.plan.pins[piece.part.name]
        if not any(each.sagitta for each in bars) or any(
            abs(at.imag) > 0.5 for at in pins.values()
        ):
            continue
        angles, upside_down = whole_turn(72), moved(piece.part.profile, mirrored=True)
        origin, direction = kit.pose(piece.body, angles)
        seen = (
            np.array(
                [
                    [at]
                    for rod, at in kit.plan.pivots.items()
                    if rod.is_mirrored or rod.pin not in pins
                ]
                or [[0]]
            )
            - origin
        ) / direction
        angle = angles[
            shapely.distance(upside_down, shapely.points(seen.real, seen.imag)).min(axis=0).argmin()
        ]
        others = [each for each in leg if each is not piece]
        right, wrong = draw.face([piece], angle, False), Drawing()
        draw.add(wrong, upside_down, WRONG, *draw.axes(piece, angle))
        for picture in (right, wrong):
            behind = draw.face(others, angle, False, others)
            picture.marks[:0], picture.corners[:0] = behind.marks, behind.corners
            for rod in rods:
                draw.add(picture, disc(7), draw.colour(rod.part), rod.at)
        yield {"name": piece.part.name, "right": right, "wrong": wrong}


def _dial(draw: Draughtsman, side: Side) -> dict[str, Any]:
    """Where a side's crank pins are at the start, seen from outside it."""
    design, picture, sign = draw.kit.design, Drawing(text_size=4), -1 if side is Side.LEFT else 1
    draw.add(picture, disc(44), FADED)
    angles = [
        (phase + np.degrees(draw.kit.start_angle(side))) % 360 for phase in design.pin_phases_deg
    ]
    places = [16 * complex(sign * np.cos(angle), np.sin(angle)) for angle in np.radians(angles)]
    for at in places:
        draw.add(picture, bar(0, at, 0.8), INK)
        draw.add(picture, disc(8, at), "#f7cc6b")
    for at in dict.fromkeys(places):
        picture.note(
            ",".join(str(number) for number, other in enumerate(places, 1) if other == at), at
        )
    picture.note("front", 30 * sign)
    return {
        "picture": picture,
        "angles": angles,
        "clockwise": (design.travel_per_turn_mm > 0) == (side is Side.LEFT),
    }
