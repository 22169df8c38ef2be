"""Which layer each link lies in and which way each screw points, so that nothing that meets in 2D meets in 3D.

A mirrored leg is the same parts turned over: its layers run the other way, and so do its screws.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import combinations_with_replacement, product

from strandbeest_parts import crank

from strandbeest.kit.clearance import SAFE_GAP_MM, WANTED_GAP_MM
from strandbeest.kit.stack import AXIAL_SAFE_GAP_MM, Spacing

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


@dataclass(frozen=True)
class _Way:
    """One way round for a screw: its extent in the bay, and the layers that it passes, as bits."""

    head_inward: bool
    span: Span
    passes: int
    overhangs: Span


def find_layering(spacing: Spacing, gaps: Mapping[Pair, float]) -> Layering | None:
    """The narrowest bay, roomy if it can be; then the shortest screws, and then the least sticking out."""
    roomy, tight = (frozenset(pair for pair, gap in gaps.items() if gap < mm) for mm in (WANTED_GAP_MM, _LEAST_GAP_MM))
    for count in range(2, MOST_LAYERS + 1):
        if layering := _best(spacing, tight, count):
            return _best(spacing, roomy, count) or layering
    return None


@lru_cache(maxsize=4096)
def _best(spacing: Spacing, meeting: frozenset[Pair], count: int) -> Layering | None:
    search = _Search(spacing, meeting, count)
    search.place({}, {}, 0)
    return search.found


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
            sum(1 << n for n in range(count) if low < spacing.top(n) + margin and spacing.bottom(n) < high + margin),
            (max(0, margin - low), max(0, high + margin - width)),
        )
        for head_inward, (low, high) in spans.items()
    )


def _margin(spacing: Spacing) -> float:
    return spacing.largest_float + AXIAL_SAFE_GAP_MM - 1e-6


class _Search:
    """Depth first, a link at a time, for as long as every finished screw can still point some way."""

    def __init__(self, spacing: Spacing, meeting: frozenset[Pair], count: int) -> None:
        self.spacing, self.count = spacing, count
        self.meeting = meeting | {(second, first, mirrored) for first, second, mirrored in meeting}
        linkage = spacing.design.linkage
        self.links, self.hands = list(linkage.links), linkage.hands
        self.links_at = {pin: linkage.bodies_with(pin) for pin in linkage.screw_pins}
        self.finishes = {link: [pin for pin, own in self.links_at.items() if own[-1] == link] for link in self.links}
        self.met = cache(self._links_met)
        self.cost = (float("inf"), 0.0)
        self.found: Layering | None = None

    def place(self, layers: dict[str, int], ways: dict[str, list[_Way]], screw_length: int) -> None:
        if len(layers) == len(self.links):
            return self._point_screws(layers, ways, screw_length)
        link = self.links[len(layers)]
        # Turning the whole bay over changes nothing, so the first link need try only half of it.
        for layer in range(self.count if layers else (self.count + 1) // 2):
            trial = layers | {link: layer}
            if self._taken(link, trial) >> layer & 1:
                continue
            options, length = dict(ways), screw_length
            for pin in self.finishes[link]:
                own = tuple(trial[each] for each in self.links_at[pin])
                length += max(own) - min(own)
                near_webs = (screw(pin), WEBS, False) in self.meeting
                options[pin] = [
                    w for w in _ways(self.spacing, self.count, pin, own) if not (near_webs and any(w.overhangs))
                ]
            if length <= self.cost[0] and self._prune(options, trial):
                self.place(trial, options, length)
        return None

    def _prune(self, options: dict[str, list[_Way]], layers: Mapping[str, int]) -> bool:
        for pin, ways in options.items():
            taken = self._taken(pin, layers)
            options[pin] = [way for way in ways if not way.passes & taken]
            if not options[pin]:
                return False
        return True

    def _links_met(self, link_or_pin: str) -> list[tuple[str, bool]]:
        name, own = (
            (screw(link_or_pin), self.links_at[link_or_pin])
            if link_or_pin in self.links_at
            else (link_or_pin, [link_or_pin])
        )
        return [
            (link, mirrored)
            for link, mirrored in product(self.links, self.hands)
            if (name, link, mirrored) in self.meeting and (mirrored or link not in own)
        ]

    def _taken(self, link_or_pin: str, layers: Mapping[str, int]) -> int:
        """As bits, the layers that hold a link which this link or screw would meet."""
        taken = 0
        for link, mirrored in self.met(link_or_pin):
            if link in layers:
                taken |= 1 << (self.count - 1 - layers[link] if mirrored else layers[link])
        return taken

    def _point_screws(self, layers: dict[str, int], ways: dict[str, list[_Way]], screw_length: int) -> None:
        for choice in product(*ways.values()):
            inward, outward = (max((way.overhangs[end] for way in choice), default=0) for end in (0, 1))
            cost, chosen = (screw_length, round(inward + outward, 6)), dict(zip(ways, choice, strict=True))
            # Whatever the pins' phases, screws from neighbouring bays must not reach each other across a web.
            reach = 2 * max(inward, outward) if len(self.hands) > 1 else inward + outward
            if cost < self.cost and reach <= crank.WEB_THICKNESS + _margin(self.spacing) and self._screws_clear(chosen):
                heads = {pin: way.head_inward for pin, way in chosen.items()}
                self.cost, self.found = cost, Layering(self.count, layers, heads)

    def _screws_clear(self, chosen: Mapping[str, _Way]) -> bool:
        width, margin = self.spacing.bottom(self.count), _margin(self.spacing)
        for (first, second), mirrored in product(combinations_with_replacement(chosen, 2), self.hands):
            (low, high), span = chosen[first].span, chosen[second].span
            start, end = (width - span[1], width - span[0]) if mirrored else span
            level = (mirrored or first != second) and low < end + margin and start < high + margin
            if level and (screw(first), screw(second), mirrored) in self.meeting:
                return False
        return True
