"""A link cut into short straight beams, along its bars as they are bowed and tapered.

Where two bars run together as one piece, the shorter stands for both and is as wide as that piece.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from strandbeest_parts.link import Bar, Eye
from strandbeest_parts.outline import bow, vertices
from strandbeest_parts.part import Part

from strandbeest.arrays import Floats, Points
from strandbeest.strength.core import Core
from strandbeest.strength.section import Sections

_BEAMS_PER_BAR = 12
"""With so many, a strut's buckling load is within 1% of Euler's."""
_SAMPLES_ACROSS = 160
"""Of a beam, to find how much of it is core."""
_TOGETHER_RAD = np.radians(35)
"""Bars that touch at a wider angle make a corner, and not one wide beam."""


class _Pieces(NamedTuple):
    """Of the bars' centre lines."""

    nodes: Points
    ends: np.ndarray
    bars: np.ndarray
    widths: Floats


@dataclass(frozen=True, eq=False)
class Beams:
    nodes: Points
    """The pins come first."""
    ends: np.ndarray
    """(beam, 2): the nodes that its start and its end are rigidly tied to."""
    axes: Points
    """(beam, 2): where the middles of those two faces are."""
    bars: np.ndarray
    """For each beam, the number of its bar."""
    sections: Sections
    core: Core

    @classmethod
    def along(
        cls, part: Part, bars: Sequence[Bar], eyes: Mapping[str, Eye], core: Core, width: float
    ) -> "Beams":
        pieces = _pieces(bars, eyes, width)
        lines = pieces.nodes[pieces.ends]
        to_edges = _to_edges(lines, part.footprint)
        is_kept, is_wide = _merged(pieces, to_edges, pin_count=len(eyes))
        sides = np.where(is_wide[:, None], to_edges, np.outer(pieces.widths, (-0.5, 0.5)))
        axes = (lines + (sides.mean(axis=1) * _leftward(lines))[:, None])[is_kept]
        widths = np.ptp(sides, axis=1)[is_kept]
        used, ends = np.unique(_tied(pieces, is_kept, len(eyes)), return_inverse=True)
        sections = Sections(
            width=widths,
            thickness=part.height,
            core_width=_core_widths(axes, widths, core),
            core_thickness=max(part.height - 2 * core.skin, 0),
            core_firmness=core.firmness,
        )
        return cls(
            nodes=pieces.nodes[used],
            ends=ends,
            axes=axes,
            bars=pieces.bars[is_kept],
            sections=sections,
            core=core,
        )

    @cached_property
    def lengths(self) -> Floats:
        return abs(self.axes[:, 1] - self.axes[:, 0])

    @cached_property
    def directions(self) -> Points:
        return _leftward(self.axes) / 1j

    @cached_property
    def arms(self) -> Points:
        """(2, beam): from the nodes to its start and its end, in its own axes."""
        return (self.axes - self.nodes[self.ends]).T / self.directions


def _pieces(bars: Sequence[Bar], eyes: Mapping[str, Eye], width: float) -> _Pieces:
    """The bars are numbered from the shortest."""
    pins = list(eyes)
    nodes = [eye.at for eye in eyes.values()]
    ends: list[tuple[int, int]] = []
    widths: list[float] = []
    middles = (np.arange(_BEAMS_PER_BAR) + 0.5) / _BEAMS_PER_BAR
    for bar in sorted(bars, key=lambda bar: abs(eyes[bar.end].at - eyes[bar.start].at)):
        start = eyes[bar.start]
        end = eyes[bar.end]
        between = bow(start.at, end.at, bar.sagitta, count=_BEAMS_PER_BAR + 1)[1:-1]
        numbers = range(len(nodes), len(nodes) + len(between))
        nodes.extend(between)
        ends += pairwise([pins.index(bar.start), *numbers, pins.index(bar.end)])
        end_widths = np.minimum(width, [start.outside, end.outside])
        widths.extend(np.interp(middles, [0, 1], end_widths))
    return _Pieces(
        nodes=np.array(nodes),
        ends=np.array(ends),
        bars=np.repeat(np.arange(len(bars)), _BEAMS_PER_BAR),
        widths=np.array(widths),
    )


def _leftward(lines: Points) -> Points:
    spans = lines[:, 1] - lines[:, 0]
    return 1j * spans / abs(spans)


def _crossings(lines: Points, others: Points) -> Floats:
    """(line, other): how far left of a line's middle the cut across it meets the other, or NaN."""
    middles = lines.mean(axis=1)[:, None]
    starts, ends = (others.T[:, None] - middles) / _leftward(lines)[:, None]
    meets = (starts.imag > 0) != (ends.imag > 0)
    share = starts.imag / np.where(meets, starts.imag - ends.imag, np.nan)
    return starts.real + share * (ends.real - starts.real)


def _to_edges(lines: Points, outline: shapely.Polygon) -> Floats:
    """(line, 2): where the cut across each leaves the outline, to its right and to its left."""
    rings = [vertices(ring) for ring in shapely.get_rings(outline)]
    edges = np.vstack([np.column_stack([ring[:-1], ring[1:]]) for ring in rings])
    crossings = _crossings(lines, edges)
    right = crossings.max(axis=1, where=crossings < 0, initial=-np.inf)
    left = crossings.min(axis=1, where=crossings > 0, initial=np.inf)
    return np.column_stack([right, left])


def _merged(pieces: _Pieces, to_edges: Floats, pin_count: int) -> tuple[np.ndarray, np.ndarray]:
    """Which pieces are kept, and which of those also stand for a longer bar."""
    lines = pieces.nodes[pieces.ends]
    crossings = _crossings(lines, lines)
    leftward = _leftward(lines)
    is_alongside = abs(np.outer(leftward, leftward.conj()).real) > np.cos(_TOGETHER_RAD)
    is_joined = is_alongside & (crossings > to_edges[:, :1]) & (crossings < to_edges[:, 1:])
    is_shorter = pieces.bars < pieces.bars[:, None]
    is_kept = ~(is_joined & is_shorter).any(axis=1)
    for pin in range(pin_count):
        is_on_pin = (pieces.ends == pin).any(axis=1)
        if not is_kept[is_on_pin].any():
            is_kept |= is_on_pin
    is_wide = is_kept & (is_joined & is_shorter.T & ~is_kept).any(axis=1)
    return is_kept, is_wide


def _tied(pieces: _Pieces, is_kept: np.ndarray, pin_count: int) -> np.ndarray:
    """(kept piece, 2) nodes. What is left of a bar is tied to the nearest node of a shorter one."""
    ends = pieces.ends.copy()
    is_loose = np.isin(ends, ends[~is_kept]) & (ends >= pin_count) & is_kept[:, None]
    for piece, end in np.argwhere(is_loose):
        hosts = pieces.ends[is_kept & (pieces.bars < pieces.bars[piece])].ravel()
        hosts = np.setdiff1d(hosts, pieces.ends[is_loose])
        distances = abs(pieces.nodes[hosts] - pieces.nodes[ends[piece, end]])
        ends[piece, end] = hosts[distances.argmin()]
    return ends[is_kept]


def _core_widths(axes: Points, widths: Floats, core: Core) -> Floats:
    """Across each beam's middle."""
    shares = (np.arange(_SAMPLES_ACROSS) + 0.5) / _SAMPLES_ACROSS - 0.5
    samples = axes.mean(axis=1) + shares[:, None] * widths * _leftward(axes)
    outline = shapely.MultiPolygon(core.outlines)
    is_core = shapely.contains_xy(outline, samples.real, samples.imag)
    is_core[[0, -1]] = False  # at a corner, each bar still counts as a closed tube
    return widths * is_core.mean(axis=0)
