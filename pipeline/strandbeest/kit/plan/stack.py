"""Heights along a pin: where the layers lie, what fills the gaps between links, and how long a screw must be."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from strandbeest_parts import crank, hardware
from strandbeest_parts.part import Family, Part
from strandbeest_parts.sizes import Screw
from strandbeest_parts.spacer import LOOSE_BORE_MM, tube

from strandbeest.design.choices import LINKAGE
from strandbeest.design.design import Design, Fit
from strandbeest.errors import AssemblyError

RUNNING_GAP_MM = 0.1
"""The end float of a joint with no axial play: any less and it would be clamped."""
AXIAL_SAFE_GAP_MM = 0.2
_FACE_GAP_MM = RUNNING_GAP_MM / 2
_LOOSE_SHIM_MM = 0.16
_MOST_WASHERS = 3

Stacked = Iterator[tuple[Part, float]]
"""Parts on one axis, each with the height of its lower face."""


def end_float(fits: Sequence[Fit]) -> float:
    """A stack that several joints share takes the largest play."""
    return max(RUNNING_GAP_MM, *(fit.axial_play_mm for fit in fits))


@dataclass(frozen=True)
class ScrewStack:
    """Heights in a bay, for a screw whose head is on the lower side."""

    head: float
    nut: float
    length: int
    tip: float


@dataclass(frozen=True, eq=False)
class Spacing:
    """A bay is the room between two crank webs. It has a gap below, between and above its layers."""

    design: Design

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        """Designs that differ only in their lengths, say, share a spacing and the layerings found for it."""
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
        """Room for a washer with the link in the middle of its float, and for two links that drift together.

        If a shim of whole layers would fit it loosely, it is rounded up to suit the next.
        """
        least = max(
            self._washer_thickness + self.largest_float / 2,
            self.largest_float + AXIAL_SAFE_GAP_MM,
        )
        layer = self.design.file.print.layer_height
        shim = _floor(least - _FACE_GAP_MM, layer)
        return least if least - shim < _LOOSE_SHIM_MM else round(shim + layer + _FACE_GAP_MM, 6)

    @property
    def thickness(self) -> float:
        return self.design.file.links.thickness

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
            yield from self.fill(self.top(lower), self.bottom(upper), slack)

    def screw_stack(self, pin: str, layers: Sequence[int]) -> ScrewStack:
        """The nut is left where the whole stack has its end float."""
        start, end = self.bottom(min(layers)), self.top(max(layers))
        solid = len(layers) * self.thickness + sum(
            part.height for part, _ in self.between_links(pin, layers)
        )
        nut = max(end, start + solid + end_float(self.design.fits_at(pin))) + self._washer_thickness
        sizes = self.design.hardware
        length = stock_length(sizes.screw, nut + sizes.nut.height + sizes.tip - start, f"Pin {pin}")
        head = start - sizes.screw.head_height
        return ScrewStack(
            head=head, nut=nut, length=length, tip=head + sizes.screw.head_height + length
        )

    def fill(self, start: float, end: float, slack: float) -> Stacked:
        """Washers in a narrow gap on an M3 screw or rod, and a printed spacer in a wide one."""
        count = _floor(end - start - slack, self._washer_thickness) / self._washer_thickness
        if count <= _MOST_WASHERS:
            return _centred([hardware.washer(self.design.hardware)] * round(count), start, end)
        spacer = tube(
            Family.SPACER,
            outside=self.design.hardware.washer.diameter,
            bore=self.design.hardware.thread.diameter + LOOSE_BORE_MM,
            length=_floor(end - start - slack, 0.05),
        )
        return _centred([spacer], start, end)

    def fill_crank_pin(self, start: float, end: float, slack: float) -> Stacked:
        """M3 washers do not fit the crank's pins, so these shims are printed, in whole layers."""
        length = _floor(end - start - slack, self.design.file.print.layer_height)
        shims = (
            [tube(Family.SHIM, crank.WEB_WIDTH - 0.4, crank.PIN_DIAMETER + LOOSE_BORE_MM, length)]
            if length > 0
            else []
        )
        return _centred(shims, start, end)


def gaps_between(
    start: float, taken: Sequence[tuple[float, float]], end: float, stack_float: float
) -> list[tuple[float, float, float]]:
    """Each gap's ends, and the slack to leave in it. All slide on one pin, so together they make up its end float."""
    faces = [start, *(face for span in sorted(taken) for face in span), end]
    slacks = [
        max(_FACE_GAP_MM, stack_float - _FACE_GAP_MM * len(taken)),
        *[_FACE_GAP_MM] * len(taken),
    ]
    return list(zip(faces[::2], faces[1::2], slacks, strict=True))


def stock_length(screw: Screw, needed: float, where: str) -> int:
    for length in screw.lengths:
        if length >= needed - 1e-9:
            return length
    raise AssemblyError(
        f"{where} needs a screw of {needed:.0f} mm, and M3 stock ends at {screw.lengths[-1]}. "
        "Lower links.thickness or the joints' axial_play."
    )


def _floor(length: float, step: float) -> float:
    return round(math.floor(length / step + 1e-6) * step, 4)


def _centred(parts: Sequence[Part], start: float, end: float) -> Stacked:
    height = (start + end - sum(part.height for part in parts)) / 2
    for part in parts:
        yield part, height
        height += part.height
