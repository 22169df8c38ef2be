"""A link cut into short straight beams, along its bars as they are bowed and tapered."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import shapely
from strandbeest_parts.link import Bar, Eye
from strandbeest_parts.outline import bow

from strandbeest.arrays import Floats, Points
from strandbeest.strength.core import Core
from strandbeest.strength.section import Sections

_BEAMS_PER_BAR = 10
"""With so many, a strut's buckling load is within 1% of Euler's."""
_SAMPLES_ACROSS = 80
"""Of a beam, to find how much of it is core."""


@dataclass(frozen=True, eq=False)
class Beams:
    nodes: Points
    """The pins come first."""
    ends: np.ndarray
    """(beam, 2): the numbers of its nodes."""
    sections: Sections

    @classmethod
    def along(
        cls,
        bars: Sequence[Bar],
        eyes: Mapping[str, Eye],
        core: Core,
        *,
        width: float,
        thickness: float,
    ) -> "Beams":
        pins = list(eyes)
        nodes = [eye.at for eye in eyes.values()]
        ends: list[tuple[int, int]] = []
        widths: list[float] = []
        middles = (np.arange(_BEAMS_PER_BAR) + 0.5) / _BEAMS_PER_BAR
        for bar in bars:
            start = eyes[bar.start]
            end = eyes[bar.end]
            between = bow(start.at, end.at, bar.sagitta, count=_BEAMS_PER_BAR + 1)[1:-1]
            numbers = range(len(nodes), len(nodes) + len(between))
            nodes.extend(between)
            ends += pairwise([pins.index(bar.start), *numbers, pins.index(bar.end)])
            end_widths = np.minimum(width, [start.outside, end.outside])
            widths.extend(np.interp(middles, [0, 1], end_widths))
        sections = Sections(
            width=np.array(widths),
            thickness=thickness,
            core_width=_core_widths(np.array(nodes)[ends], np.array(widths), core),
            core_thickness=max(thickness - 2 * core.skin, 0),
            core_firmness=core.firmness,
        )
        return cls(nodes=np.array(nodes), ends=np.array(ends), sections=sections)

    @cached_property
    def spans(self) -> Points:
        starts, ends = self.nodes[self.ends.T]
        return ends - starts

    @cached_property
    def lengths(self) -> Floats:
        return abs(self.spans)

    @cached_property
    def directions(self) -> Points:
        return self.spans / self.lengths


def _core_widths(ends: Points, widths: Floats, core: Core) -> Floats:
    """Across each beam's middle, from the places of its (beam, 2) ends."""
    spans = ends[:, 1] - ends[:, 0]
    across = 1j * widths * spans / abs(spans)
    shares = (np.arange(_SAMPLES_ACROSS) + 0.5) / _SAMPLES_ACROSS - 0.5
    samples = ends.mean(axis=1) + shares[:, None] * across
    outline = shapely.MultiPolygon(core.outlines)
    is_core = shapely.contains_xy(outline, samples.real, samples.imag)
    is_core[[0, -1]] = False  # where bars merge, each still counts as a closed tube
    return widths * is_core.mean(axis=0)
