"""A soft shoe: an arch of TPU over a hollow. It clips round the foot, whose V ridge keeps it from sliding off.

It is no thicker than its link, so it stays in that layer. The ridge and its groove slope at 45°, and need no support.
"""

from dataclasses import dataclass

import numpy as np
import shapely
from shapely import Polygon

from strandbeest_parts.outline import disc, grown, xy
from strandbeest_parts.part import Family, Frame, Part, Prism, remembered

HOLLOW = 2.0
_HUB = 0.9
_BURIED = 0.2
"""The ridge starts this far inside the foot's rim, so that no two faces only touch."""
_SNUG = 0.04


@dataclass(frozen=True)
class ShoeSize:
    foot_radius: float
    thickness: float
    tread_share: float
    """The tread's thickness over its inner radius. So shoes of any size are about as stiff."""

    @property
    def slope(self) -> float:
        return min(1.3, self.thickness / 2 - 0.2)

    @property
    def ridge_radius(self) -> float:
        return self.foot_radius - _BURIED + self.slope

    @property
    def radii(self) -> tuple[float, float, float]:
        """Where the hollow starts, where the tread starts, and the outside."""
        hub = self.ridge_radius + _HUB
        return hub, hub + HOLLOW, round((hub + HOLLOW) * (1 + self.tread_share), 2)


def ridge(size: ShoeSize, at: complex, extra: float = 0.0) -> tuple[Prism, ...]:
    crest, root, top = (
        size.ridge_radius + extra,
        size.ridge_radius + extra - size.slope,
        size.thickness,
    )
    return (
        Prism(disc(2 * root, at), 0, size.slope, crest / root),
        Prism(disc(2 * crest, at), size.slope, top - size.slope),
        Prism(disc(2 * crest, at), top - size.slope, top, root / crest),
    )


@remembered
def shoe(
    name: str, size: ShoeSize, link: Polygon, at: complex, down: complex, half_arch_deg: float
) -> Part:
    """In the frame of the link with that outline. The hollow lies toward `down`."""
    hub, tread, outside = size.radii
    arc = down * np.exp(1j * np.radians(np.linspace(-half_arch_deg, half_arch_deg, 49)))
    hollow = (
        Polygon(xy(at + np.concatenate([hub * arc, tread * arc[::-1]]))).buffer(-0.4).buffer(0.4)
    )
    blank = disc(2 * outside, at).difference(hollow).difference(grown(link, _SNUG))
    outline = max(shapely.get_parts(blank.buffer(-0.4).buffer(0.4)), key=lambda each: each.area)
    frames = {"foot": Frame(at, size.thickness / 2)}
    return Part(
        name,
        Family.SHOE,
        (Prism(outline, 0, size.thickness),),
        ridge(size, at, _SNUG),
        frames,
    )
