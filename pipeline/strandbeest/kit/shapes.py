"""Each link's shape: which bars join its pins, and how far they bow to pass the rods and the crank pin."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
import shapely
from strandbeest_parts import crank, hardware
from strandbeest_parts.link import Bar, Eye, link
from strandbeest_parts.outline import bow, xy
from strandbeest_parts.part import Part

from strandbeest.design.design import SCREW_MM, Design
from strandbeest.errors import AssemblyError
from strandbeest.kit.clearance import WANTED_GAP_MM, Track
from strandbeest.linkage.definition import CRANK, CRANK_PIN, FRAME
from strandbeest.linkage.solver import Floats

_BOSS_WALL_MM = 2.4


def pivots(design: Design) -> dict[str, complex]:
    """Where the pivot rods run. A mirrored leg's are marked with a prime, unless both legs share one."""
    places = {pin: complex(design.turn.pins[pin][0]) for pin in design.linkage.pivots}
    if design.linkage.mirrored:
        for pin, at in list(places.items()):
            if min(abs(-at.conjugate() - other) for other in places.values()) > 1e-6:
                places[f"{pin}'"] = -at.conjugate()
    return places


def eyes(design: Design, name: str) -> dict[str, Eye]:
    result = {}
    for pin, at in design.turn.shape(name).items():
        clearance, outside, hole = design.hole_clearances.get((name, pin)), design.file.links.width, 0.0
        if clearance:
            hole = clearance + (crank.PIN_DIAMETER if pin == CRANK_PIN else SCREW_MM)
        if pin == CRANK_PIN:
            outside = max(outside, hole + 2 * _BOSS_WALL_MM)
        if pin in design.linkage.feet and design.linkage.bodies_with(pin)[0] == name:
            outside = 2 * design.file.feet.radius
        result[pin] = Eye(at, outside, hole)
    return result


def link_parts(design: Design, bars: Mapping[str, Sequence[Bar]]) -> dict[str, Part]:
    size = design.file.links
    return {name: link(name, eyes(design, name), bars[name], size.width, size.thickness) for name in bars}


def choose_bars(design: Design, name: str, tracks: Mapping[str, Track], angles: Floats) -> tuple[Bar, ...]:
    """Bars between neighbouring pins, each bowed as little as it can be. One that cannot pass is left out."""
    places = design.turn.shape(name)
    bars, blocked = [], []
    for start, end in _edges(places):
        sagitta, gap, obstacle, index = _best_bow(design, name, places[start], places[end], tracks)
        if gap >= WANTED_GAP_MM / 2:
            bars.append(Bar(start, end, sagitta))
        else:
            blocked.append(f"{obstacle} at a crank angle of {np.degrees(angles[index]):.0f}°")
    joined = {next(iter(places))}
    for _ in places:
        joined |= {pin for bar in bars if {bar.start, bar.end} & joined for pin in (bar.start, bar.end)}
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
            abs(places[start] - at) + abs(at - places[end]) < 1.02 * abs(places[end] - places[start])
            for pin, at in places.items()
            if pin not in (start, end)
        )
    ]


def _best_bow(
    design: Design, name: str, start: complex, end: complex, tracks: Mapping[str, Track]
) -> tuple[float, float, str, int]:
    """The sagitta, the gap that it leaves, and what comes nearest at which angle."""
    own, track = design.linkage.links[name], tracks[name]
    obstacles = [
        (f"pivot rod {pin}", FRAME, at, hardware.WASHER_DIAMETER)
        for pin, at in pivots(design).items()
        if pin not in own
    ]
    if CRANK_PIN not in own:
        obstacles.append(("the crank pin", CRANK, design.lengths[design.linkage.crank], crank.WEB_WIDTH))
    if not obstacles:
        return 0.0, np.inf, "", 0
    world = [tracks[body].place(at) for _, body, at, _ in obstacles]
    points = shapely.points(xy((np.array(world) - track.origin) / track.direction))
    normal = 1j * track.direction * (end - start) / abs(end - start)
    needed = [
        (diameter + design.file.links.width) / 2 + (track.slack - tracks[body].slack).along(at, normal)
        for (_, body, _, diameter), at in zip(obstacles, world, strict=True)
    ]
    options = []
    for size in np.arange(0, 0.4 * abs(end - start), max(0.5, round(abs(end - start) / 100))):
        for sagitta in (float(size), -float(size)) if size else (0.0,):
            gaps = shapely.distance(shapely.LineString(xy(bow(start, end, sagitta, 17))), points) - needed
            nearest, index = np.unravel_index(gaps.argmin(), gaps.shape)
            options.append((sagitta, float(gaps.min()), obstacles[nearest][0], int(index)))
            if gaps.min() >= WANTED_GAP_MM:
                return options[-1]
    return max(options, key=lambda option: option[1])
