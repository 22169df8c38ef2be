"""Printed tubes that hold links and plates apart."""

from strandbeest_parts.outline import disc
from strandbeest_parts.part import Frame, Part, Prism, remembered


@remembered
def tube(family: str, outside: float, bore: float, length: float) -> Part:
    """Named for its length, which tells a maker's tubes apart."""
    ring, hole = (Prism(disc(diameter), 0, length) for diameter in (outside, bore))
    return Part(f"{family}-{length:g}", family, (ring,), (hole,), {"axis": Frame(0, 0)})
