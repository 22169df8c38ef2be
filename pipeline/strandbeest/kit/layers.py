"""Which layer each link lies in and which way each screw points, so that nothing that meets in 2D meets in 3D.

A mirrored leg is the same parts turned over: its layers run the other way, and so do its screws.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import product

from strandbeest_parts import crank

from strandbeest.kit.clearance import SAFE_GAP_MM, WANTED_GAP_MM
from strandbeest.kit.stack import AXIAL_SAFE_GAP_MM, Spacing

MOST_LAYERS = 12
WEBS = "the crank webs"

GapBetween = Callable[[str, str, bool], float]
"""How near two things ever come in 2D: links, `screw(pin)`s or WEBS. The second may be in the mirrored leg."""
Span = tuple[float, float]


def screw(pin: str) -> str:
    return f"the screw at {pin}"


@dataclass(frozen=True)
class Layering:
    count: int
    layers: dict[str, int]
    heads_inward: dict[str, bool]
    """For each screw, whether its head is on the side of layer 0."""


def find_layering(spacing: Spacing, gap_between: GapBetween) -> Layering | None:
    """The narrowest bay, roomy if it can be; then the shortest screws, and then the least sticking out."""
    gap_between = cache(gap_between)
    for count, needed in product(range(2, MOST_LAYERS + 1), (WANTED_GAP_MM, SAFE_GAP_MM)):
        if layering := _Search(spacing, gap_between, count, needed).best():
            return layering
    return None


class _Search:
    def __init__(self, spacing: Spacing, gap_between: GapBetween, count: int, needed_mm: float) -> None:
        self.spacing, self.count = spacing, count
        self.meets = lambda first, second, mirrored: gap_between(first, second, mirrored) < needed_mm
        self.linkage = spacing.design.linkage
        self.width = spacing.bottom(count)
        self.margin = spacing.largest_float + AXIAL_SAFE_GAP_MM - 1e-6
        self.links_at = {pin: self.linkage.bodies_with(pin) for pin in self.linkage.screw_pins}
        self.stack = cache(spacing.screw_stack)
        self.cost = (float("inf"), 0.0)

    def best(self) -> Layering | None:
        found = None
        for layers, options in self._assignments({}):
            for choice in product(*options.values()):
                spans = {pin: span for pin, (_, span) in zip(options, choice, strict=True)}
                cost = (self._screw_length(layers), round(sum(self._overhangs(spans)), 6))
                if cost < self.cost and self._screws_clear(spans):
                    heads = {pin: inward for pin, (inward, _) in zip(options, choice, strict=True)}
                    self.cost, found = cost, Layering(self.count, layers, heads)
        return found

    def _assignments(self, layers: dict[str, int]) -> Iterator[tuple[dict[str, int], dict[str, list]]]:
        """Depth first, a link at a time, while each finished screw can still point some way."""
        options = {pin: self._directions(pin, layers) for pin in self._finished(layers)}
        if not all(options.values()) or self._screw_length(layers) > self.cost[0]:
            return
        link = next((name for name in self.linkage.links if name not in layers), None)
        if link is None:
            yield layers, options
            return
        for layer in range(self.count):
            trial = layers | {link: layer}
            if not self._hits_a_link(link, self._span(layer), trial):
                yield from self._assignments(trial)

    def _finished(self, layers: Mapping[str, int]) -> dict[str, tuple[int, ...]]:
        return {
            pin: tuple(layers[link] for link in links)
            for pin, links in self.links_at.items()
            if all(link in layers for link in links)
        }

    def _screw_length(self, layers: Mapping[str, int]) -> float:
        return sum(max(own) - min(own) for own in self._finished(layers).values())

    def _directions(self, pin: str, layers: Mapping[str, int]) -> list[tuple[bool, Span]]:
        own = tuple(layers[link] for link in self.links_at[pin])
        inward, outward = self.stack(pin, own), self.stack(pin, tuple(self.count - 1 - layer for layer in own))
        options = [(True, (inward.head, inward.tip)), (False, self._turned((outward.head, outward.tip)))]
        return [
            (head_inward, span)
            for head_inward, span in options
            if not self._hits_a_link(screw(pin), span, layers, skip=self.links_at[pin])
            and not (max(self._overhangs({pin: span})) > 0 and self.meets(screw(pin), WEBS, False))
        ]

    def _hits_a_link(self, name: str, span: Span, layers: Mapping[str, int], skip: list[str] | None = None) -> bool:
        return any(
            self._overlap(span, self._span(layer), mirrored) and self.meets(name, link, mirrored)
            for link, layer in layers.items()
            for mirrored in self.linkage.hands
            if mirrored or link not in (skip or [name])
        )

    def _screws_clear(self, spans: Mapping[str, Span]) -> bool:
        # Whatever the pins' phases, screws from neighbouring bays must not reach each other across a web.
        inward, outward = self._overhangs(spans)
        reach = 2 * max(inward, outward) if self.linkage.mirrored else inward + outward
        return reach <= crank.WEB_THICKNESS + self.margin and not any(
            self._overlap(spans[first], spans[second], mirrored) and self.meets(screw(first), screw(second), mirrored)
            for first, second, mirrored in product(spans, spans, self.linkage.hands)
            if mirrored or first != second
        )

    def _overhangs(self, spans: Mapping[str, Span]) -> tuple[float, float]:
        """How far screws reach past each end of the bay, with room for play."""
        starts, ends = (
            [0.0, *(s - self.margin for s, _ in spans.values())],
            [e + self.margin for _, e in spans.values()],
        )
        return -min(starts), max([self.width, *ends]) - self.width

    def _span(self, layer: int) -> Span:
        return self.spacing.bottom(layer), self.spacing.top(layer)

    def _turned(self, span: Span) -> Span:
        return self.width - span[1], self.width - span[0]

    def _overlap(self, first: Span, second: Span, mirrored: bool) -> bool:
        second = self._turned(second) if mirrored else second
        return first[0] < second[1] + self.margin and second[0] < first[1] + self.margin
