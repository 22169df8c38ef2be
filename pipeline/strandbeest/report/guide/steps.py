"""What each assembly step shows."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from strandbeest_parts.family import Family

from strandbeest.arrays import Points
from strandbeest.kit.axes import Axis, CrankPin, LegPin, PivotRod, TieRod
from strandbeest.kit.bodies import Side
from strandbeest.kit.kit import Fastener, Piece
from strandbeest.kit.order import Work
from strandbeest.kit.plan.stack import end_float
from strandbeest.kit.steps import Step, assembly_steps
from strandbeest.linkage.definition import CRANK_PIN
from strandbeest.report.guide.draughtsman import Draughtsman
from strandbeest.report.guide.drawing import Drawing
from strandbeest.report.guide.names import counted, short_name, short_name_and_leg
from strandbeest.report.guide.views import face_view, plan_view, stack_view

_ANGLE = 0.0
"""Both cranks are always drawn at this angle, so each web can be set just as its picture shows."""
_PIN_NAME_OFFSET_MM = 10
"""From a pin to its name, away from the middle of the leg."""
_TOUCHING_MM = 0.3
"""A placed piece that ends this near to a stack's inner end is drawn with it."""
_LANDMARKS = (Family.PLATE, Family.WEB, Family.LINK, Family.ROD)
"""The placed pieces that a view from the side still shows."""
_DRIVE = (Family.MOTOR, Family.SHAFT)


@dataclass(frozen=True)
class LegJoint:
    pin: str
    head_up: bool
    end_float_mm: float
    picture: Drawing


@dataclass(frozen=True)
class LegStep:
    """Screwing one side's legs together."""

    kind: str
    takes: Counter[str]
    side: Side
    count: int
    picture: Drawing
    joints: list[LegJoint]


@dataclass(frozen=True)
class Stack:
    """The pieces that a step threads onto one rod or crank pin."""

    caption: str
    end_float_mm: float | None
    picture: Drawing


@dataclass(frozen=True)
class FrameStep:
    """Adding pieces to the machine, on both sides at once."""

    kind: str
    takes: Counter[str]
    faces: dict[Side, Drawing]
    plan: Drawing
    stacks: list[Stack]
    legs: list[int]
    """The numbers of the legs that it hangs."""
    webs: dict[Side | None, str]
    """The name of the web that it adds on each side."""
    has_nut: bool


def shown_steps(draw: Draughtsman) -> list[LegStep | FrameStep]:
    shown: list[LegStep | FrameStep] = []
    placed: list[Piece] = []
    for step in assembly_steps(draw.kit):
        if step.work is Work.LEGS:
            shown.append(_leg_step(draw, step))
        else:
            shown.append(_frame_step(draw, step, placed))
            placed += _added_by(step)
    return shown


def _added_by(step: Step) -> list[Piece]:
    return [*step.pieces, *step.legs]


def _pins_of_leg(draw: Draughtsman, piece: Piece) -> Mapping[str, Points]:
    """Where the pins of that piece's leg are drawn."""
    angle = _ANGLE + np.radians(piece.body.phase_deg)
    return draw.kit.design.motion(angle).pins


def _leg_step(draw: Draughtsman, step: Step) -> LegStep:
    """The first leg stands for all on its side. Seen from the right, its names face up."""
    leg = [piece for piece in step.pieces if piece.body.leg == 1]
    side = leg[0].body.side
    assert side is not None
    fasteners = [each for each in step.fasteners if each.screw.body.leg == 1]
    pins = _pins_of_leg(draw, leg[0])
    return LegStep(
        kind=step.work.name.lower(),
        takes=counted(step.pieces),
        side=side,
        count=max(piece.body.leg for piece in step.pieces),
        picture=_leg_picture(draw, leg, pins),
        joints=[_leg_joint(draw, fastener, leg, pins) for fastener in fasteners],
    )


def _leg_picture(draw: Draughtsman, leg: list[Piece], pins: Mapping[str, Points]) -> Drawing:
    linkage = draw.kit.design.linkage
    picture = face_view(draw, leg, _ANGLE)
    middle = np.mean([at[0] for at in pins.values()])
    for pin in (CRANK_PIN, *linkage.pivots, *linkage.screw_pins):
        at = complex(pins[pin][0])
        outward = at - middle
        picture.note(pin, at=at + _PIN_NAME_OFFSET_MM * outward / abs(outward))
    return picture


def _leg_joint(
    draw: Draughtsman, fastener: Fastener, leg: list[Piece], pins: Mapping[str, Points]
) -> LegJoint:
    axis = fastener.axis
    assert isinstance(axis, LegPin)
    names = {}
    for piece in leg:
        if axis in piece.axes and piece.part.family is not Family.SHOE:
            names[piece] = short_name(piece)
    at = complex(pins[axis.pin][0])
    return LegJoint(
        pin=axis.pin,
        head_up=fastener.screw.flipped,
        end_float_mm=end_float(draw.kit.design.fits_at(axis.pin)),
        picture=stack_view(draw, names, _ANGLE, pin=at, w_is_up=True),
    )


def _frame_step(draw: Draughtsman, step: Step, placed: list[Piece]) -> FrameStep:
    new = _added_by(step)
    earlier = set(placed)
    landmarks = [piece for piece in placed if piece.part.family in _LANDMARKS]
    faces = {}
    for side in Side:
        seen = [piece for piece in landmarks + new if _reaches(piece, side)]
        faces[side] = face_view(draw, seen, _ANGLE, from_left=side is Side.LEFT, faded=earlier)
    webs = [piece for piece in step.pieces if piece.part.family is Family.WEB]
    return FrameStep(
        kind=step.work.name.lower(),
        takes=counted(step.pieces),
        faces=faces,
        plan=plan_view(draw, placed + new, _ANGLE, faded=earlier),
        stacks=_stacks(draw, step, placed),
        legs=sorted({piece.body.leg for piece in step.legs}),
        webs={web.body.side: web.part.name for web in webs},
        has_nut=any(piece.part.family is Family.NUT for piece in step.pieces),
    )


def _reaches(piece: Piece, side: Side) -> bool:
    low, high = piece.w_range()
    return low < 0 if side is Side.LEFT else high > 0


def _stacks(draw: Draughtsman, step: Step, placed: list[Piece]) -> list[Stack]:
    """The left side's, with outward up the page.

    The right side's are the same from its own motor outward.
    """
    on_left = [piece for piece in _added_by(step) if max(piece.w_range()) < 0]
    stacks = []
    for axis, place in _axis_places(draw, step, on_left).items():
        # A leg's own pins have their own step, and the front tie rod stands for both.
        if isinstance(axis, LegPin) or axis == TieRod(is_front=False):
            continue
        new = [piece for piece in on_left if axis in piece.axes]
        if len(new) > 1:
            met = _met_by(new, axis=axis, placed=placed)
            stacks.append(_stack(draw, axis, place, new=new, met=met))
    return stacks


def _axis_places(draw: Draughtsman, step: Step, pieces: list[Piece]) -> dict[Axis, complex]:
    """A piece that is threaded on only one axis shows where that is."""
    places = {}
    for piece in reversed(pieces):
        if len(piece.axes) == 1 and piece.part.family not in _DRIVE:
            (axis,) = piece.axes
            places[axis] = draw.placement(piece, _ANGLE).at
    if step.legs:  # their eyes meet on a crank pin that is not there yet
        pins = _pins_of_leg(draw, step.legs[0])
        places[_crank_pin_of(step)] = complex(pins[CRANK_PIN][0])
    return places


def _crank_pin_of(step: Step) -> CrankPin:
    axes: list[Axis] = []
    for piece in step.legs:
        axes += piece.axes
    return next(axis for axis in axes if isinstance(axis, CrankPin))


def _met_by(new: list[Piece], axis: Axis, placed: list[Piece]) -> list[Piece]:
    """The placed pieces on that axis that the new ones lie among or against."""
    outer_end = min(piece.w_range()[0] for piece in new)
    inner_end = max(piece.w_range()[1] for piece in new)
    met = []
    for piece in placed:
        if axis not in piece.axes or piece.part.family in (Family.ROD, *_DRIVE):
            continue
        low, high = piece.w_range()
        if low < inner_end + _TOUCHING_MM and high > outer_end:
            met.append(piece)
    return met


def _stack(
    draw: Draughtsman, axis: Axis, place: complex, new: list[Piece], met: list[Piece]
) -> Stack:
    names = {piece: short_name_and_leg(piece) for piece in new + met}
    fits = [] if isinstance(axis, TieRod) else draw.kit.design.fits_at(axis.pin)
    return Stack(
        caption=_caption(axis, place),
        end_float_mm=end_float(fits) if fits and met else None,
        picture=stack_view(draw, names, _ANGLE, pin=place, w_is_up=False, faded=set(met)),
    )


def _caption(axis: Axis, place: complex) -> str:
    if isinstance(axis, PivotRod):
        end = "front" if place.real > 0 else "rear"
        return f"{end} pivot rod {axis.pin}"
    if isinstance(axis, TieRod):
        return "each tie rod"
    return axis.label
