"""Printed tubes that hold links and plates apart."""

from strandbeest_parts.outline import disc
from strandbeest_parts.part import Family, Frame, Part, Prism, remembered

LOOSE_BORE_MM = 0.4
"""Over the diameter of what a tube slides on. A long bore needs more room than a link's hole."""


@remembered
def tube(family: Family, outside: float, bore: float, length: float) -> Part:
    """Named for its length, which tells a maker's tubes apart."""
    ring, hole = (Prism(disc(diameter), 0, length) for diameter in (outside, bore))
    return Part(f"{family.value}-{length:g}", family, (ring,), (hole,), {"axis": Frame(0, 0)})
