"""The stock hardware's sizes, as the parts receive them. Lengths are in mm, and masses in g."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Thread:
    name: str
    diameter: float
    pitch: float
    g_per_mm: float
    source: str


@dataclass(frozen=True)
class Screw:
    title: str
    standard: str
    lengths: tuple[int, ...]
    head_diameter: float
    head_height: float
    head_g: float
    key: float
    """The hexagon socket, across its flats."""
    key_depth: float
    source: str


@dataclass(frozen=True)
class Nut:
    title: str
    standard: str
    flats: float
    height: float
    hexagon_height: float
    """The rest of its height is the nylon ring."""
    driver_diameter: float
    """The outside of a nut driver that fits it."""
    mass_g: float
    source: str


@dataclass(frozen=True)
class Washer:
    title: str
    standard: str
    diameter: float
    bore: float
    thickness: float
    mass_g: float
    source: str


@dataclass(frozen=True)
class Rod:
    title: str
    standard: str
    length_step: int
    longest: int
    source: str


@dataclass(frozen=True, eq=False)
class Hardware:
    """One thread's fasteners."""

    thread: Thread
    screw: Screw
    countersunk: Screw
    nut: Nut
    washer: Washer
    rod: Rod

    @property
    def tip(self) -> float:
        """One full thread must show beyond a nut, so that its nylon ring grips."""
        return self.thread.pitch
