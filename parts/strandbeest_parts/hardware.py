"""M3 hardware in stock sizes. Threads are plain cylinders, and masses are from suppliers' tables."""

from functools import cache

from strandbeest_parts.outline import disc, regular
from strandbeest_parts.part import Frame, Part, Prism

SCREW_DIAMETER = 3.0
SCREW_LENGTHS = (6, 8, 10, 12, 16, 20, 25, 30, 35, 40, 45, 50, 55, 60)
HEAD_DIAMETER, HEAD_HEIGHT = 5.5, 3.0
COUNTERSUNK_DIAMETER = 6.0
NUT_FLATS, NUT_HEIGHT = 5.5, 4.0
WASHER_DIAMETER, WASHER_THICKNESS = 7.0, 0.5
TIP = 0.5
"""One full thread beyond the nut, so that its nylon ring grips."""
ROD_STEP, LONGEST_ROD = 10, 1000

_THREAD_G_MM = 0.045


def _steel(
    name: str, family: str, title: str, mass_g: float, *material: Prism, hole: Prism | None = None
) -> Part:
    holes = (hole,) if hole else ()
    return Part(
        name,
        family,
        material,
        holes,
        {"axis": Frame(0, 0)},
        None,
        "hardware",
        title,
        round(mass_g, 3),
    )


@cache
def screw(length: int) -> Part:
    """The head is at the bottom, and `length` excludes it."""
    return _steel(
        f"screw-m3x{length}",
        "screw",
        f"M3x{length} socket head screw (ISO 4762)",
        0.47 + _THREAD_G_MM * length,
        Prism(disc(HEAD_DIAMETER), 0, HEAD_HEIGHT),
        Prism(disc(SCREW_DIAMETER), HEAD_HEIGHT, HEAD_HEIGHT + length),
        hole=Prism(regular(6, 2.5), 0, 1.6),
    )


@cache
def countersunk_screw(length: int) -> Part:
    """The head is at the bottom, and `length` includes it."""
    head = COUNTERSUNK_DIAMETER - 0.1  # just clear of its seat, so meshes never overlap
    return _steel(
        f"countersunk-m3x{length}",
        "screw",
        f"M3x{length} countersunk socket screw (DIN 7991)",
        0.17 + _THREAD_G_MM * length,
        Prism(disc(head), 0, 0.2),
        Prism(disc(head), 0.2, 1.65, SCREW_DIAMETER / head),
        Prism(disc(SCREW_DIAMETER), 1.65, length),
        hole=Prism(regular(6, 2.0), 0, 1.2),
    )


@cache
def nut() -> Part:
    """The bearing face is at the bottom, and the nylon ring at the top."""
    return _steel(
        "nut-m3",
        "nut",
        "M3 nylon-insert lock nut (DIN 985)",
        0.5,
        Prism(regular(6, NUT_FLATS), 0, 2.6),
        Prism(disc(NUT_FLATS - 0.2), 2.6, NUT_HEIGHT),
        hole=Prism(
            disc(SCREW_DIAMETER + 0.04), 0, NUT_HEIGHT
        ),  # clear of the shank, so meshes never overlap
    )


@cache
def washer() -> Part:
    ring, hole = (Prism(disc(diameter), 0, WASHER_THICKNESS) for diameter in (WASHER_DIAMETER, 3.2))
    return _steel("washer-m3", "washer", "M3 washer (ISO 7089)", 0.12, ring, hole=hole)


@cache
def rod(length: int) -> Part:
    title = f"M3x{length} threaded rod (DIN 976)"
    return _steel(
        f"rod-m3x{length}",
        "rod",
        title,
        _THREAD_G_MM * length,
        Prism(disc(SCREW_DIAMETER), 0, length),
    )
