"""Which layer each link lies in and which way each screw points, so that nothing that meets in 2D meets in 3D.

A mirrored leg is the same parts turned over: its layers run the other way, and so do its screws.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from strandbeest_parts import crank

from strandbeest.kit.plan.clearance import SAFE_GAP_MM, WANTED_GAP_MM
from strandbeest.kit.plan.stack import AXIAL_SAFE_GAP_MM, Spacing

MOST_LAYERS = 12
WEBS = "the crank webs"
_LEAST_GAP_MM = SAFE_GAP_MM + 0.07
"""A little over what the final check asks, since that measures on slightly grown outlines."""

Pair = tuple[str, str, bool]
"""Two links, `screw(pin)`s or WEBS, and whether the second is in the mirrored leg."""
Span = tuple[float, float]


def screw(pin: str) -> str:
    return f"the screw at {pin}"


@dataclass(frozen=True)
class Layering:
    count: int
    layers: dict[str, int]
    heads_inward: dict[str, bool]
    """For each screw, whether its head is on the side of layer 0."""

    def layer_of(self, link: str, turned_over: bool = False) -> int:
        return self.count - 1 - self.layers[link] if turned_over else self.layers[link]


@dataclass(frozen=True)
class _Way:
    """One way round for a screw: its extent in the bay, and the layers that it passes, as bits."""

    head_inward: bool
    span: Span
    passes: int
    overhangs: Span


def find_layering(spacing: Spacing, gaps: Mapping[Pair, float]) -> Layering | None:
    """The narrowest bay, roomy if it can be; then the shortest screws, and then the least sticking out."""
    roomy, tight = (
        frozenset(pair for pair, gap in gaps.items() if gap < mm)
        for mm in (WANTED_GAP_MM, _LEAST_GAP_MM)
    )
    for count in range(2, MOST_LAYERS + 1):
        if layering := _best(spacing, tight, count):
            return _best(spacing, roomy, count) or layering
    return None


@lru_cache(maxsize=4096)
def _best(spacing: Spacing, meeting: frozenset[Pair], count: int) -> Layering | None:
    return _Search(spacing, meeting, count).run()


@lru_cache(maxsize=4096)
def _ways(spacing: Spacing, count: int, pin: str, layers: tuple[int, ...]) -> tuple[_Way, ...]:
    width, margin = spacing.bottom(count), _margin(spacing)
    inward, outward = (
        spacing.screw_stack(pin, layers),
        spacing.screw_stack(pin, [count - 1 - layer for layer in layers]),
    )
    spans = {True: (inward.head, inward.tip), False: (width - outward.tip, width - outward.head)}
    return tuple(
        _Way(
            head_inward,
            (low, high),
            sum(
                1 << n
                for n in range(count)
                if low < spacing.top(n) + margin and spacing.bottom(n) < high + margin
            ),
            (max(0, margin - low), max(0, high + margin - width)),
        )
        for head_inward, (low, high) in spans.items()
    )


def _margin(spacing: Spacing) -> float:
    return spacing.largest_float + AXIAL_SAFE_GAP_MM - 1e-6


@dataclass(frozen=True)
class _Partial:
    """Some links in their layers, and the ways still open to each screw whose links are all placed."""

    layers: dict[str, int]
    ways: dict[str, list[_Way]]
    spanned: int
    """The least that the screws can span together, in layers, however the other links go."""


class _Search:
    """Depth first. It places next the link with the fewest layers left, so a dead end shows early."""

    def __init__(self, spacing: Spacing, meeting: frozenset[Pair], count: int) -> None:
        linkage = spacing.design.linkage
        self.spacing = spacing
        self.count = count
        self.width = spacing.bottom(count)
        self.margin = _margin(spacing)
        self.meeting = meeting | {(second, first, mirrored) for first, second, mirrored in meeting}
        self.links = list(linkage.links)
        self.hands = linkage.hands
        self.links_at = {pin: linkage.bodies_with(pin) for pin in linkage.screw_pins}
        self.screws_of = {
            link: [pin for pin in self.links_at if link in self.links_at[pin]]
            for link in self.links
        }
        self.links_met = {link: self._met(link, [link], self.links) for link in self.links}
        self.links_met |= {
            pin: self._met(screw(pin), own, self.links) for pin, own in self.links_at.items()
        }
        self.screws_met = {
            pin: [
                (other, mirrored)
                for other, mirrored in product(self.links_at, self.hands)
                if (screw(pin), screw(other), mirrored) in self.meeting
                and (mirrored or other != pin)
            ]
            for pin in self.links_at
        }
        self.cost: tuple = (math.inf,)
        self.found: Layering | None = None

    def run(self) -> Layering | None:
        open_layers = {link: list(range(self.count)) for link in self.links}
        # Turning the whole bay over changes nothing, so the first link need try only half of it.
        open_layers[self.links[0]] = list(range((self.count + 1) // 2))
        least = sum(len(own) - 1 for own in self.links_at.values())
        self._place(_Partial({}, {}, least), open_layers)
        return self.found

    def _place(self, partial: _Partial, open_layers: dict[str, list[int]]) -> None:
        if not open_layers:
            self._point_screws(partial)
            return
        options: dict[str, list[_Partial]] = {}
        for link, layers in open_layers.items():
            options[link] = [
                trial for layer in layers if (trial := self._with(partial, link, layer))
            ]
            if not options[link]:
                return
        link = min(options, key=lambda each: len(options[each]))
        trials = options.pop(link)
        still_open = {other: [each.layers[other] for each in options[other]] for other in options}
        for trial in sorted(trials, key=lambda each: each.spanned):
            if trial.spanned <= self.cost[0]:
                self._place(trial, still_open)

    def _with(self, partial: _Partial, link: str, layer: int) -> _Partial | None:
        """With one more link placed, or None if that leaves no way or no better one."""
        layers = partial.layers | {link: layer}
        if self._taken(link, layers) >> layer & 1:
            return None
        spanned = partial.spanned
        for pin in self.screws_of[link]:
            spanned += self._span(pin, layers) - self._span(pin, partial.layers)
        if spanned > self.cost[0]:
            return None
        ways = dict(partial.ways)
        for pin, open_ways in partial.ways.items():
            for other, mirrored in self.links_met[pin]:
                if other == link:
                    bit = 1 << self._seen(layer, mirrored)
                    open_ways = ways[pin] = [way for way in open_ways if not way.passes & bit]
            if not open_ways:
                return None
        for pin in self.screws_of[link]:
            if all(each in layers for each in self.links_at[pin]):
                ways[pin] = self._open_ways(pin, layers, ways)
                if not ways[pin]:
                    return None
        return _Partial(layers, ways, spanned)

    def _span(self, pin: str, layers: Mapping[str, int]) -> int:
        """The fewest layers that a screw can span, from its first link to its last."""
        own = [layers[link] for link in self.links_at[pin] if link in layers]
        return max(len(self.links_at[pin]) - 1, max(own) - min(own) if own else 0)

    def _open_ways(
        self, pin: str, layers: Mapping[str, int], others: Mapping[str, list[_Way]]
    ) -> list[_Way]:
        own = tuple(layers[link] for link in self.links_at[pin])
        taken = self._taken(pin, layers)
        passes_webs = (screw(pin), WEBS, False) in self.meeting
        return [
            way
            for way in _ways(self.spacing, self.count, pin, own)
            if not way.passes & taken
            if not (passes_webs and any(way.overhangs))
            if self._can_clear(pin, way, others)
        ]

    def _can_clear(self, pin: str, way: _Way, others: Mapping[str, list[_Way]]) -> bool:
        """Whether each screw that this one meets in 2D has a way that lies at another height."""
        for other, mirrored in self.screws_met[pin]:
            choices = [way] if other == pin else others.get(other)
            if choices and all(self._are_level(way, each, mirrored) for each in choices):
                return False
        return True

    def _are_level(self, way: _Way, other: _Way, mirrored: bool) -> bool:
        low, high = way.span
        start, end = other.span
        if mirrored:
            start, end = self.width - end, self.width - start
        return low < end + self.margin and start < high + self.margin

    def _met(self, name: str, own: list[str], links: list[str]) -> list[tuple[str, bool]]:
        return [
            (link, mirrored)
            for link, mirrored in product(links, self.hands)
            if (name, link, mirrored) in self.meeting and (mirrored or link not in own)
        ]

    def _seen(self, layer: int, mirrored: bool) -> int:
        return self.count - 1 - layer if mirrored else layer

    def _taken(self, link_or_pin: str, layers: Mapping[str, int]) -> int:
        """As bits, the layers that hold a link which this link or screw would meet."""
        taken = 0
        for link, mirrored in self.links_met[link_or_pin]:
            if link in layers:
                taken |= 1 << self._seen(layers[link], mirrored)
        return taken

    def _point_screws(self, partial: _Partial) -> None:
        """Equal costs are settled by the order of the links, so the answer does not depend on the search's."""
        layers = {link: partial.layers[link] for link in self.links}
        pins = sorted(self.links_at, key=lambda pin: self.links.index(self.links_at[pin][-1]))
        for chosen in self._choices(pins, partial.ways, {}):
            inward = max((way.overhangs[0] for (way,) in chosen.values()), default=0)
            outward = max((way.overhangs[1] for (way,) in chosen.values()), default=0)
            cost = (partial.spanned, round(inward + outward, 6), *layers.values())
            # Whatever the pins' phases, screws from neighbouring bays must not reach each other across a web.
            reach = 2 * max(inward, outward) if len(self.hands) > 1 else inward + outward
            if cost < self.cost and reach <= crank.WEB_THICKNESS + self.margin:
                self.cost = cost
                self.found = Layering(
                    self.count, layers, {pin: way.head_inward for pin, (way,) in chosen.items()}
                )

    def _choices(
        self, pins: list[str], ways: Mapping[str, list[_Way]], chosen: dict[str, list[_Way]]
    ) -> Iterator[dict[str, list[_Way]]]:
        """Every choice of one way for each screw in which they all clear each other."""
        if len(chosen) == len(pins):
            yield chosen
            return
        pin = pins[len(chosen)]
        for way in ways[pin]:
            if self._can_clear(pin, way, chosen):
                yield from self._choices(pins, ways, chosen | {pin: [way]})
