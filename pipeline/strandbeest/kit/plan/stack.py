"""Heights along a pin: where the layers lie, what fills their gaps, and how long a screw is."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from strandbeest_parts import crank, hardware
from strandbeest_parts.family import Family
from strandbeest_parts.part import Part
from strandbeest_parts.sizes import Screw
from strandbeest_parts.spacer import LOOSE_BORE_MM, tube

from strandbeest.design.choices import LINKAGE
from strandbeest.design.design import Design, Fit
from strandbeest.errors import AssemblyError

RUNNING_GAP_MM = 0.1
"""The end float of a joint with no axial play: any less and it would be clamped."""
AXIAL_SAFE_GAP_MM = 0.2
"""Left between things at different heights when all end float is taken up."""
_FACE_GAP_MM = RUNNING_GAP_MM / 2
_LOOSE_SHIM_MM = 0.16
"""A shim that leaves this much of its gap empty is loose."""
_MOST_WASHERS = 3
"""A gap with room for more gets a printed spacer."""
_SPACER_STEP_MM = 0.05
"""A spacer's length is a multiple of this."""
_SHIM_DIAMETER_MM = crank.WEB_WIDTH - 0.4
"""A little narrower than the webs."""
_ROUNDING_MM = 1e-9
_ROUNDING_STEPS = 1e-6

Stacked = Iterator[tuple[Part, float]]
"""Parts on one axis, each with the height of its lower face."""


def end_float(fits: Sequence[Fit]) -> float:
    """A stack that several joints share takes the largest play."""
    return max(RUNNING_GAP_MM, *(fit.axial_play_mm for fit in fits))


class Opening(NamedTuple):
    """A stretch of a pin that is to be filled."""

    start: float
    end: float
    slack: float
    """How much of it to leave empty."""


@dataclass(frozen=True)
class ScrewStack:
    """Heights in a bay, for a screw whose head is on the lower side."""

    head: float
    nut: float
    length: int
    tip: float


@dataclass(frozen=True, eq=False)
class Spacing:
    """A bay is the room between two crank webs, with a gap below, between and above its layers."""

    design: Design

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        """Designs that differ only in lengths, say, share a spacing and its layerings."""
        return isinstance(other, Spacing) and self._key == other._key

    @cached_property
    def _key(self) -> tuple[object, ...]:
        return (
            self.design.chosen[LINKAGE.key].text,
            self.thickness,
            self.gap,
            *(fit.axial_play_mm for fit in self.design.fits.values()),
        )

    @cached_property
    def largest_float(self) -> float:
        return end_float(list(self.design.fits.values()))

    @cached_property
    def gap(self) -> float:
        """Room for a washer with the link in mid-float, and for two links that drift together.

        If a shim of whole layers would fit it loosely, it is rounded up to suit the next.
        """
        for_washer = self._washer_thickness + self.largest_float / 2
        for_drift = self.largest_float + AXIAL_SAFE_GAP_MM
        least = max(for_washer, for_drift)
        layer = self.design.file.print.layer_height
        shim = _floor(least - _FACE_GAP_MM, step=layer)
        if least - shim < _LOOSE_SHIM_MM:
            return least
        return round(shim + layer + _FACE_GAP_MM, 6)

    @property
    def thickness(self) -> float:
        return self.design.link_thickness_mm

    @property
    def _washer_thickness(self) -> float:
        return self.design.hardware.washer.thickness

    def bottom(self, layer: int) -> float:
        """Of a layer. For one past the last, that is the bay's whole width."""
        return self.gap + layer * (self.thickness + self.gap)

    def top(self, layer: int) -> float:
        return self.bottom(layer) + self.thickness

    def between_links(self, pin: str, layers: Sequence[int]) -> Stacked:
        """What goes on a screw between the links in `layers`."""
        slack = end_float(self.design.fits_at(pin)) / 2
        for lower, upper in pairwise(sorted(layers)):
            yield from self.fill(start=self.top(lower), end=self.bottom(upper), slack=slack)

    def screw_stack(self, pin: str, layers: Sequence[int]) -> ScrewStack:
        """The nut is left where the whole stack has its end float."""
        sizes = self.design.hardware
        start = self.bottom(min(layers))
        end = self.top(max(layers))
        filling = sum(part.height for part, _ in self.between_links(pin, layers))
        solid = len(layers) * self.thickness + filling
        with_float = start + solid + end_float(self.design.fits_at(pin))
        nut = max(end, with_float) + self._washer_thickness

        needed = nut + sizes.nut.height + sizes.tip - start
        length = stock_length(sizes.screw, needed, where=f"Pin {pin}")
        head = start - sizes.screw.head_height
        tip = head + sizes.screw.head_height + length
        return ScrewStack(head=head, nut=nut, length=length, tip=tip)

    def fill(self, start: float, end: float, slack: float) -> Stacked:
        """Washers in a narrow gap on an M3 screw or rod, and a printed spacer in a wide one."""
        sizes = self.design.hardware
        room = end - start - slack
        count = _floor(room, step=self._washer_thickness) / self._washer_thickness
        if count <= _MOST_WASHERS:
            washers = [hardware.washer(sizes)] * round(count)
            return _centred(washers, start, end)
        spacer = tube(
            Family.SPACER,
            outside=sizes.washer.diameter,
            bore=sizes.thread.diameter + LOOSE_BORE_MM,
            length=_floor(room, step=_SPACER_STEP_MM),
        )
        return _centred([spacer], start, end)

    def fill_crank_pin(self, start: float, end: float, slack: float) -> Stacked:
        """M3 washers do not fit the crank's pins, so these shims are printed, in whole layers."""
        length = _floor(end - start - slack, step=self.design.file.print.layer_height)
        if length <= 0:
            return iter(())
        shim = tube(
            Family.SHIM,
            outside=_SHIM_DIAMETER_MM,
            bore=crank.PIN_DIAMETER + LOOSE_BORE_MM,
            length=length,
        )
        return _centred([shim], start, end)


def gaps_between(
    start: float, taken: Sequence[tuple[float, float]], end: float, stack_float: float
) -> list[Opening]:
    """What the `taken` stretches leave of a pin.

    All slide on that pin, so together the slacks make up its end float. The first takes what the
    others leave of it.
    """
    openings = []
    slack = max(_FACE_GAP_MM, stack_float - _FACE_GAP_MM * len(taken))
    for low, high in sorted(taken):
        openings.append(Opening(start=start, end=low, slack=slack))
        start = high
        slack = _FACE_GAP_MM
    openings.append(Opening(start=start, end=end, slack=slack))
    return openings


def stock_length(screw: Screw, needed: float, where: str) -> int:
    for length in screw.lengths:
        if length >= needed - _ROUNDING_MM:
            return length
    raise AssemblyError(
        f"{where} needs a screw of {needed:.0f} mm, and M3 stock ends at {screw.lengths[-1]}. "
        "Lower links.thickness or the joints' axial_play."
    )


def _floor(length: float, step: float) -> float:
    steps = math.floor(length / step + _ROUNDING_STEPS)
    return round(steps * step, 4)


def _centred(parts: Sequence[Part], start: float, end: float) -> Stacked:
    total = sum(part.height for part in parts)
    height = (start + end - total) / 2
    for part in parts:
        yield part, height
        height += part.height
