"""A robot whose motors alone decide its pose, as tables over one turn of each."""

from collections.abc import Mapping
from dataclasses import dataclass

from strandbeest.arrays import Floats

ANGLES = 360
"""How many even steps the tables divide a turn into."""


@dataclass(frozen=True, eq=False)
class Knee:
    """A joint between links, as a ball that may bump the ground."""

    body: str
    centre: Floats
    radius: float


@dataclass(frozen=True, eq=False)
class Cycle:
    """Both mappings are by the hinge's name. Slides stay at 0."""

    motors: Mapping[str, int]
    """Which of the robot's motors moves it."""
    angles: Mapping[str, Floats]
    """At `ANGLES` + 1 even steps of that motor, from 0 to a whole turn."""
    knees: tuple[Knee, ...]
    misaligned: tuple[str, ...]
    """The roles of the joints that are tilted or shifted. The tables take them as true."""
