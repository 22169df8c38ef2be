"""A line of the bill of materials."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Item:
    item: str
    kind: str
    """`printed`, `hardware` or `bought`."""
    quantity: int
    unit_mass_g: float
    file: str
    """Of a printed part."""
