"""A line of the bill of materials."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Item:
    """One part, and how many of it the kit needs."""

    item: str
    """Its name, or what to ask a shop for."""
    kind: str
    """`printed`, `hardware` or `bought`."""
    quantity: int
    unit_mass_g: float
    file: str
    """The STL of a printed part. It is empty for any other."""
