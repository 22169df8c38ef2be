"""What a check that passed reports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Margin:
    """How narrowly a check passed."""

    check: str
    """What was measured, in words."""
    margin: float
    """Its least value, or a count."""
    unit: str
    """`mm`, or empty for a count."""
    where: str
    """The parts that come nearest to failing."""
    needed: str
    """Its limit, in words."""
