"""Every nut is fully on its thread, and there is an order in which the screws can go in."""

from functools import cache

import numpy as np
import shapely
from strandbeest_parts.outline import xy
from strandbeest_parts.part import Family, Part

from strandbeest.errors import AssemblyError
from strandbeest.kit.checks.margin import Margin
from strandbeest.kit.kit import Fastener, Kit, Piece
from strandbeest.linkage.solver import whole_turn

_ANGLES = whole_turn(72)


def check_nuts(kit: Kit) -> Margin:
    def beyond(fastener: Fastener) -> float:
        """How much thread shows past the nut's nylon ring."""
        (low, high), ring = fastener.screw.w_range(), fastener.nut.w_at(fastener.nut.part.height)
        return round(ring - low if fastener.nut.flipped else high - ring, 6)

    worst = min(kit.fasteners, key=beyond)
    if beyond(worst) < kit.design.hardware.tip:
        short_mm = kit.design.hardware.tip - beyond(worst)
        raise AssemblyError(
            f"The nut on {worst.label} is not fully engaged: its screw is {short_mm:.1f} mm short."
        )
    return Margin("thread beyond each nut", beyond(worst), "mm", worst.label)


def screw_order(kit: Kit) -> list[Fastener]:
    """Found backward: take out any screw that can be reached, until none is left.

    A leg is screwed together on its own. Every other screw goes in with all earlier steps in place.
    """
    access = _Access(kit)
    left = sorted(kit.fasteners, key=lambda each: each.stage)
    order: list[Fastener] = []
    out: set[Piece] = set()
    while left:
        free = next((each for each in reversed(left) if not access.blocker(each, out)), None)
        if free is None:
            blocker = access.blocker(left[-1], out)
            raise AssemblyError(
                f"There is no order in which the screws go in: {blocker and kit.describe(blocker)} covers the screw or "
                f"nut of {left[-1].label} at every crank angle. Raise scale, or lower links.width."
            )
        left.remove(free)
        order.append(free)
        out |= {free.screw, free.nut}
    return order[::-1]


def check_screw_order(kit: Kit) -> Margin:
    return Margin("screws that can be reached in turn", len(screw_order(kit)), "", "all of them")


class _Access:
    def __init__(self, kit: Kit) -> None:
        self.kit = kit
        self.poses = {body: kit.pose(body, _ANGLES) for body in kit.bodies}
        self.sections = cache(Part.sections)

    def blocker(self, fastener: Fastener, out: set[Piece]) -> Piece | None:
        """A piece in the way of the screw or the nut driver, unless some crank angle leaves both free."""
        screw, nut = fastener.screw, fastener.nut
        ways = (
            []
            if fastener.nut_is_captive
            else [
                (
                    nut.w_at(nut.part.height),
                    not nut.flipped,
                    self.kit.design.hardware.nut.driver_diameter,
                )
            ]
        )
        if screw.part.family is Family.SCREW:
            ways.append((screw.w, screw.flipped, screw.part.footprint.bounds[2] * 2))
        origin, direction = self.poses[screw.body]
        axis = origin + direction * screw.at
        free = np.ones(len(_ANGLES), bool)
        for piece in self._present(fastener, out):
            for start, rising, diameter in ways:
                low, high = piece.w_range()
                if high > start + 1e-6 if rising else low < start - 1e-6:
                    free &= self._distance(piece, axis, start, rising) >= diameter / 2
            if not free.any():
                return piece
        return None

    def _present(self, fastener: Fastener, out: set[Piece]) -> list[Piece]:
        body = fastener.screw.body
        return [
            piece
            for piece in self.kit.pieces
            if piece not in out and piece is not fastener.screw and piece is not fastener.nut
            if (
                (piece.body.side, piece.body.leg) == (body.side, body.leg)
                if body.leg
                else piece.stage <= fastener.stage
            )
        ]

    def _distance(self, piece: Piece, axis: np.ndarray, start: float, rising: bool) -> np.ndarray:
        origin, direction = self.poses[piece.body]
        seen = ((axis - origin) / direction - piece.at) / piece.turn
        points = shapely.points(xy(seen.conjugate() if piece.flipped else seen))
        distance = np.full(len(axis), np.inf)
        for section in self.sections(piece.part):
            low, high = piece.w_range(section.bottom, section.top)
            if high > start + 1e-6 if rising else low < start - 1e-6:
                distance = np.minimum(distance, shapely.distance(section.outline, points))
        return distance
