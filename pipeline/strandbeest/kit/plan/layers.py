"""Which layer each link lies in and which way each screw points.

Nothing that meets in 2D may meet in 3D. A mirrored leg is the same parts turned over: its layers
run the other way, and so do its screws.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from strandbeest_parts import crank

from strandbeest.kit.plan.clearance import SAFE_GAP_MM, WANTED_GAP_MM
from strandbeest.kit.plan.stack import Spacing
from strandbeest.kit.plan.things import WEBS, Pair, Thing, ThingKind
from strandbeest.kit.plan.ways import Way, axial_margin, screw_ways

MOST_LAYERS = 12
_LEAST_GAP_MM = SAFE_GAP_MM + 0.07
"""A little over what the final check asks, since that measures on slightly grown outlines."""


@dataclass(frozen=True)
class Layering:
    count: int
    layers: dict[str, int]
    """By link."""
    heads_inward: dict[str, bool]
    """For each screw, whether its head is on the side of layer 0."""

    def layer_of(self, link: str, turned_over: bool = False) -> int:
        layer = self.layers[link]
        return self.count - 1 - layer if turned_over else layer


def find_layering(spacing: Spacing, gaps: Mapping[Pair, float]) -> Layering | None:
    """The narrowest bay, roomy if it can be; then the shortest screws; then the least overhang."""
    must_part = _closer_than(_LEAST_GAP_MM, gaps)
    better_parted = _closer_than(WANTED_GAP_MM, gaps)
    for count in range(2, MOST_LAYERS + 1):
        tight = _best(spacing, must_part, count)
        if tight:
            roomy = _best(spacing, better_parted, count)
            return roomy or tight
    return None


def _closer_than(limit_mm: float, gaps: Mapping[Pair, float]) -> frozenset[Pair]:
    return frozenset(pair for pair, gap in gaps.items() if gap < limit_mm)


@lru_cache(maxsize=4096)
def _best(spacing: Spacing, meeting: frozenset[Pair], count: int) -> Layering | None:
    return _Search(spacing, meeting, count).run()


class _Met(NamedTuple):
    """A link or a screw that something meets in 2D."""

    name: str
    mirrored: bool


class _Cost(NamedTuple):
    """What makes one layering better than another, the most important first."""

    spanned: float
    overhang_mm: float = 0.0
    layers: tuple[int, ...] = ()
    """In the order of the links. It settles ties, so the search's own order does not matter."""


@dataclass(frozen=True)
class _Partial:
    """Some links in their layers."""

    layers: dict[str, int]
    ways: dict[str, list[Way]]
    """Those still open to each screw whose links are all placed."""
    spanned: int
    """The least that the screws can span together, in layers, however the other links go."""


def _things_met(meeting: frozenset[Pair]) -> dict[tuple[Thing, ThingKind], set[_Met]]:
    """For a thing and a kind, the things of that kind which it meets, other than itself."""
    met: dict[tuple[Thing, ThingKind], set[_Met]] = {}
    for first, second, mirrored in meeting:
        if first == second and not mirrored:
            continue
        for one, other in ((first, second), (second, first)):
            of_that_kind = met.setdefault((one, other.kind), set())
            of_that_kind.add(_Met(other.name, mirrored))
    return met


class _Search:
    """Depth first. The link with the fewest layers left goes next, so a dead end shows early."""

    def __init__(self, spacing: Spacing, meeting: frozenset[Pair], count: int) -> None:
        linkage = spacing.design.linkage
        self.spacing = spacing
        self.count = count
        self.width = spacing.bottom(count)
        self.margin = axial_margin(spacing)
        self.has_mirrored_legs = len(linkage.hands) > 1
        self.links = list(linkage.links)
        self.links_at = {pin: linkage.bodies_with(pin) for pin in linkage.screw_pins}
        self.cost = _Cost(spanned=math.inf)
        self.found: Layering | None = None

        met = _things_met(meeting)

        def met_by(thing: Thing, kind: ThingKind) -> list[_Met]:
            return sorted(met.get((thing, kind), ()))

        self.screws_of: dict[str, list[str]] = {}
        self.links_met_by_link: dict[str, list[_Met]] = {}
        for link in self.links:
            self.screws_of[link] = [pin for pin, own in self.links_at.items() if link in own]
            self.links_met_by_link[link] = met_by(Thing.link(link), ThingKind.LINK)

        self.links_met_by_screw: dict[str, list[_Met]] = {}
        self.screws_met_by_screw: dict[str, list[_Met]] = {}
        self.passes_webs: dict[str, bool] = {}
        for pin, own in self.links_at.items():
            screw = Thing.screw(pin)
            links = met_by(screw, ThingKind.LINK)
            strangers = [link for link in links if link.mirrored or link.name not in own]
            self.links_met_by_screw[pin] = strangers
            self.screws_met_by_screw[pin] = met_by(screw, ThingKind.SCREW)
            self.passes_webs[pin] = Pair(screw, WEBS, mirrored=False) in meeting

    def run(self) -> Layering | None:
        open_layers = {link: list(range(self.count)) for link in self.links}
        # Turning the whole bay over changes nothing, so the first link need try only half of it.
        half = (self.count + 1) // 2
        open_layers[self.links[0]] = list(range(half))
        least = sum(len(own) - 1 for own in self.links_at.values())
        self._place(_Partial(layers={}, ways={}, spanned=least), open_layers)
        return self.found

    def _place(self, partial: _Partial, open_layers: dict[str, list[int]]) -> None:
        if not open_layers:
            self._point_screws(partial)
            return
        options: dict[str, list[_Partial]] = {}
        for link, layers in open_layers.items():
            trials = []
            for layer in layers:
                trial = self._with(partial, link, layer)
                if trial is not None:
                    trials.append(trial)
            if not trials:
                return
            options[link] = trials

        next_link = min(options, key=lambda link: len(options[link]))
        next_trials = options.pop(next_link)
        still_open = {}
        for link, trials in options.items():
            still_open[link] = [trial.layers[link] for trial in trials]
        for trial in sorted(next_trials, key=lambda each: each.spanned):
            if trial.spanned <= self.cost.spanned:
                self._place(trial, still_open)

    def _with(self, partial: _Partial, link: str, layer: int) -> _Partial | None:
        """With one more link placed, or None if that leaves no way or no better one."""
        layers = partial.layers | {link: layer}
        taken = self._taken(self.links_met_by_link[link], layers)
        if taken & (1 << layer):
            return None

        spanned = partial.spanned
        for pin in self.screws_of[link]:
            spanned += self._span(pin, layers) - self._span(pin, partial.layers)
        if spanned > self.cost.spanned:
            return None

        ways = self._ways_past(partial.ways, link, layer)
        if ways is None:
            return None
        for pin in self.screws_of[link]:
            if all(each in layers for each in self.links_at[pin]):
                ways[pin] = self._open_ways(pin, layers, ways)
                if not ways[pin]:
                    return None
        return _Partial(layers, ways, spanned)

    def _ways_past(
        self, ways: Mapping[str, list[Way]], link: str, layer: int
    ) -> dict[str, list[Way]] | None:
        """The ways that miss a newly placed link, or None if that leaves a screw with none."""
        remaining = {}
        for pin, open_ways in ways.items():
            for other, mirrored in self.links_met_by_screw[pin]:
                if other == link:
                    bit = self._bit(layer, mirrored)
                    open_ways = [way for way in open_ways if not way.passes & bit]
            if not open_ways:
                return None
            remaining[pin] = open_ways
        return remaining

    def _span(self, pin: str, layers: Mapping[str, int]) -> int:
        """The fewest layers that a screw can span, from its first link to its last."""
        links = self.links_at[pin]
        side_by_side = len(links) - 1
        placed = [layers[link] for link in links if link in layers]
        if not placed:
            return side_by_side
        return max(side_by_side, max(placed) - min(placed))

    def _open_ways(
        self, pin: str, layers: Mapping[str, int], others: Mapping[str, list[Way]]
    ) -> list[Way]:
        own = tuple(layers[link] for link in self.links_at[pin])
        taken = self._taken(self.links_met_by_screw[pin], layers)
        open_ways = []
        for way in screw_ways(self.spacing, self.count, pin, own):
            hits_link = way.passes & taken
            hits_web = self.passes_webs[pin] and way.overhangs
            if not hits_link and not hits_web and self._can_clear(pin, way, others):
                open_ways.append(way)
        return open_ways

    def _can_clear(self, pin: str, way: Way, others: Mapping[str, list[Way]]) -> bool:
        """Whether each screw that this one meets in 2D has a way that lies at another height."""
        for other, mirrored in self.screws_met_by_screw[pin]:
            choices = [way] if other == pin else others.get(other)
            if choices and all(self._are_level(way, each, mirrored) for each in choices):
                return False
        return True

    def _are_level(self, way: Way, other: Way, mirrored: bool) -> bool:
        if mirrored:
            low = self.width - other.high
            high = self.width - other.low
        else:
            low = other.low
            high = other.high
        return way.low < high + self.margin and low < way.high + self.margin

    def _bit(self, layer: int, mirrored: bool) -> int:
        """A layer of this leg or of the mirrored one, as a bit among this leg's layers."""
        seen = self.count - 1 - layer if mirrored else layer
        return 1 << seen

    def _taken(self, links: Sequence[_Met], layers: Mapping[str, int]) -> int:
        """As bits, the layers that hold one of these links."""
        taken = 0
        for link, mirrored in links:
            if link in layers:
                taken |= self._bit(layers[link], mirrored)
        return taken

    def _point_screws(self, partial: _Partial) -> None:
        """With every link placed, keep the best choice of ways if it beats what was found."""
        layers = {link: partial.layers[link] for link in self.links}
        pins = sorted(self.links_at, key=self._index_of_last_link)
        for chosen in self._choices(pins, partial.ways, chosen={}):
            ways = [way for (way,) in chosen.values()]
            inward = max((way.inward_overhang for way in ways), default=0)
            outward = max((way.outward_overhang for way in ways), default=0)
            cost = _Cost(
                spanned=partial.spanned,
                overhang_mm=round(inward + outward, 6),
                layers=tuple(layers.values()),
            )
            if cost < self.cost and self._web_parts_bays(inward, outward):
                heads_inward = {pin: way.head_inward for pin, (way,) in chosen.items()}
                self.cost = cost
                self.found = Layering(count=self.count, layers=layers, heads_inward=heads_inward)

    def _index_of_last_link(self, pin: str) -> int:
        return self.links.index(self.links_at[pin][-1])

    def _web_parts_bays(self, inward: float, outward: float) -> bool:
        """Whatever the pins' phases, screws of neighbouring bays must not meet across a web."""
        reach = 2 * max(inward, outward) if self.has_mirrored_legs else inward + outward
        return reach <= crank.WEB_THICKNESS + self.margin

    def _choices(
        self, pins: list[str], ways: Mapping[str, list[Way]], chosen: dict[str, list[Way]]
    ) -> Iterator[dict[str, list[Way]]]:
        """Every choice of one way for each screw in which they all clear each other."""
        if len(chosen) == len(pins):
            yield chosen
            return
        pin = pins[len(chosen)]
        for way in ways[pin]:
            if self._can_clear(pin, way, chosen):
                yield from self._choices(pins, ways, chosen | {pin: [way]})
