"""Printed tubes that hold links and plates apart."""

from strandbeest_parts.family import Family
from strandbeest_parts.outline import disc
from strandbeest_parts.part import ON_AXIS, Part, Prism, remembered

LOOSE_BORE_MM = 0.4
"""Over the diameter of what a tube slides on. A long bore needs more room than a link's hole."""


@remembered
def tube(family: Family, outside: float, bore: float, length: float) -> Part:
    """Named for its length, which tells a maker's tubes apart."""
    return Part(
        name=f"{family.value}-{length:g}",
        family=family,
        material=(Prism(disc(outside), bottom=0, top=length),),
        holes=(Prism(disc(bore), bottom=0, top=length),),
        frames=ON_AXIS,
    )
