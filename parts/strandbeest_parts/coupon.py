"""The fit coupon: a row of holes, each marked with how much wider than an M3 screw it is drawn."""

import shapely

from strandbeest_parts import lettering
from strandbeest_parts.outline import disc
from strandbeest_parts.part import Family, Part, Prism
from strandbeest_parts.sizes import Hardware

EXTRAS = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6)
PITCH = 7.0
_THICKNESS = 2.0


def fit_coupon(sizes: Hardware) -> Part:
    holes = []
    for index, extra in enumerate(EXTRAS):
        holes.append(Prism(disc(sizes.thread.diameter + extra, index * PITCH), 0, _THICKNESS))
        mark, _ = lettering.word(
            f"{extra:g}".removeprefix("0") or "0", index * PITCH - 4.6j, 1, PITCH - 1.5, 3.2
        )
        holes += [
            Prism(glyph, _THICKNESS - lettering.DEPTH, _THICKNESS)
            for glyph in shapely.get_parts(mark)
        ]
    strip = shapely.box(-2, -5.6, (len(EXTRAS) - 1) * PITCH + 2, 1.6).buffer(2)
    return Part("fit-coupon", Family.COUPON, (Prism(strip, 0, _THICKNESS),), tuple(holes))
