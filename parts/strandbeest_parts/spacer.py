"""Printed tubes that hold links and plates apart."""

from functools import lru_cache

from strandbeest_parts.outline import disc
from strandbeest_parts.part import Frame, Part, Prism


@lru_cache(maxsize=256)
def tube(family: str, outside: float, bore: float, length: float) -> Part:
    """Named for its length, which tells a maker's tubes apart."""
    ring, hole = (Prism(disc(diameter), 0, length) for diameter in (outside, bore))
    return Part(f"{family}-{length:g}", family, (ring,), (hole,), {"axis": Frame(0, 0)})
