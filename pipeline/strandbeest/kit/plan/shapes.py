"""Each link's shape: which bars join its pins, and how far they bow to pass the rods and the crank pin."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
from strandbeest_parts import crank
from strandbeest_parts.link import Bar, Eye
from strandbeest_parts.outline import bow

from strandbeest.arrays import Floats, Points
from strandbeest.design.design import Design
from strandbeest.errors import AssemblyError
from strandbeest.kit.axes import PivotRod
from strandbeest.kit.plan.capsules import Capsules
from strandbeest.kit.plan.clearance import WANTED_GAP_MM, Gap, Track
from strandbeest.linkage.definition import CRANK, CRANK_PIN, FRAME

_BOSS_WALL_MM = 2.4
_BOW_PIECES = 12
_SAME_PLACE_MM = 1e-6


def pivots(design: Design) -> dict[PivotRod, complex]:
    """Where the pivot rods run. A mirrored leg has its own, unless one is there already."""
    places = {PivotRod(pin): complex(design.turn.pins[pin][0]) for pin in design.linkage.pivots}
    if design.linkage.mirrored:
        for rod, at in list(places.items()):
            image = -at.conjugate()
            if min(abs(image - other) for other in places.values()) > _SAME_PLACE_MM:
                places[PivotRod(rod.pin, is_mirrored=True)] = image
    return places


def eyes(design: Design, name: str, places: Mapping[str, complex]) -> dict[str, Eye]:
    result = {}
    for pin, at in places.items():
        clearance, outside, hole = (
            design.hole_clearances.get((name, pin)),
            design.file.links.width,
            0.0,
        )
        if clearance:
            hole = clearance + (
                crank.PIN_DIAMETER if pin == CRANK_PIN else design.hardware.thread.diameter
            )
        if pin == CRANK_PIN:
            outside = max(outside, hole + 2 * _BOSS_WALL_MM)
        is_foot = pin in design.linkage.soles_on(name)
        result[pin] = (
            Eye(at, 2 * design.file.feet.radius, hole, design.shoe)
            if is_foot
            else Eye(at, outside, hole)
        )
    return result


def disc_rows(at: complex, diameter: float) -> Points:
    return np.array([[at, at, diameter / 2]], dtype=complex)


def link_rows(
    design: Design, name: str, places: Mapping[str, complex], bars: Sequence[Bar]
) -> Points:
    width = design.file.links.width
    sizes = [
        (eye.at, 2 * eye.shoe.radii[-1] if eye.shoe else eye.outside)
        for eye in eyes(design, name, places).values()
    ]
    bosses = [disc_rows(at, diameter) for at, diameter in sizes if diameter > width]
    return np.vstack(
        [
            *bosses,
            *(_bar_rows(places[bar.start], places[bar.end], bar.sagitta, width) for bar in bars),
        ]
    )


def _bar_rows(start: complex, end: complex, sagitta: float, width: float) -> Points:
    line = bow(start, end, sagitta, _BOW_PIECES + 1) if sagitta else np.array([start, end])
    rows = np.empty((len(line) - 1, 3), complex)
    rows[:, 0], rows[:, 1], rows[:, 2] = (
        line[:-1],
        line[1:],
        width / 2 + abs(sagitta) / _BOW_PIECES**2,
    )
    return rows


def choose_bars(
    design: Design,
    name: str,
    places: Mapping[str, complex],
    tracks: Mapping[str, Track],
    angles: Floats,
) -> tuple[Bar, ...]:
    """Bars between neighbouring pins, each bowed as little as it can be. One that cannot pass is left out."""
    obstacles = {
        f"pivot {rod.label}": Capsules(
            disc_rows(at, design.hardware.washer.diameter), tracks[FRAME]
        )
        for rod, at in pivots(design).items()
        if rod.is_mirrored or rod.pin not in places
    }
    if CRANK_PIN not in places:
        obstacles["the crank pin"] = Capsules(
            disc_rows(design.lengths[design.linkage.crank], crank.WEB_WIDTH), tracks[CRANK]
        )
    bars, blocked = [], []
    for start, end in _edges(places):
        gap, obstacle, sagitta = _best_bow(
            places[start], places[end], design.file.links.width, tracks[name], obstacles
        )
        if gap.mm >= WANTED_GAP_MM / 2:
            bars.append(Bar(start, end, sagitta))
        else:
            blocked.append(
                f"{obstacle} at a crank angle of {np.degrees(angles[gap.angle_index]):.0f}°"
            )
    joined = {next(iter(places))}
    for _ in places:
        joined |= {
            pin for bar in bars if {bar.start, bar.end} & joined for pin in (bar.start, bar.end)
        }
    if len(joined) < len(places):
        raise AssemblyError(
            f"Link {name} collides with {blocked[0]}, however it is bowed. Lower links.width "
            f"({design.file.links.width:g}), raise scale ({design.file.scale:g}), tighten the joints' clearance, or "
            "change the lengths so that its ends stay further from there."
        )
    return tuple(bars)


def _edges(places: Mapping[str, complex]) -> list[tuple[str, str]]:
    """Every pair of pins, but for those with a third pin as good as between them."""
    return [
        (start, end)
        for start, end in combinations(places, 2)
        if not any(
            abs(places[start] - at) + abs(at - places[end])
            < 1.02 * abs(places[end] - places[start])
            for at in places.values()
            if max(abs(places[start] - at), abs(at - places[end]))
            < abs(places[end] - places[start])
        )
    ]


def _best_bow(
    start: complex, end: complex, width: float, track: Track, obstacles: Mapping[str, Capsules]
) -> tuple[Gap, str, float]:
    """The gap that it leaves, to what, and the sagitta."""
    options = []
    for size in np.arange(
        0, 0.4 * abs(end - start), max(0.5, round(abs(end - start) / 100))
    ).tolist():
        for sagitta in (size, -size) if size else (0.0,):
            bar = Capsules(_bar_rows(start, end, sagitta, width), track)
            gaps = [
                (bar.gap_to(obstacle, WANTED_GAP_MM / 2), name)
                for name, obstacle in obstacles.items()
            ]
            options.append((*min(gaps, default=(Gap(WANTED_GAP_MM, 0), "")), sagitta))
            if options[-1][0].mm >= WANTED_GAP_MM:
                return options[-1]
    return max(options)
