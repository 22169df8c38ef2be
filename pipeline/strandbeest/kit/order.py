"""When a piece goes in."""

from dataclasses import dataclass
from enum import IntEnum


class Work(IntEnum):
    """What an assembly step does, in the order that steps at one station follow each other."""

    LEGS = 0
    """Screwing legs together on the table."""
    MIDDLE = 1
    COUPLING = 2
    HANG = 3
    BEARING = 4
    WEB = 5
    CLOSE = 6


@dataclass(frozen=True, order=True)
class Stage:
    station: int
    """0 at the motors, and then each bay or bearing in turn, outward."""
    work: Work


MIDDLE = Stage(0, Work.MIDDLE)
COUPLING = Stage(0, Work.COUPLING)
