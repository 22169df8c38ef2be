"""Screws, nuts, washers and rods. Threads are plain cylinders."""

from functools import cache

from strandbeest_parts.outline import disc, regular
from strandbeest_parts.part import Family, Frame, Kind, Part, Prism
from strandbeest_parts.sizes import Hardware, Screw

COUNTERSUNK_RIM_MM = 0.2
"""The straight edge of a countersunk head, above its cone."""
_RING_INSET_MM = 0.2
# These two keep the meshes of parts that touch from overlapping.
_CLEAR_OF_SEAT_MM = 0.1
_CLEAR_OF_SHANK_MM = 0.04

_ON_AXIS = {"axis": Frame(0, 0)}


@cache
def screw(sizes: Hardware, length: int) -> Part:
    """The head is at the bottom, and `length` excludes it."""
    head = Prism(disc(sizes.screw.head_diameter), 0, sizes.screw.head_height)
    shank = Prism(disc(sizes.thread.diameter), head.top, head.top + length)
    return _screw("screw", sizes, sizes.screw, length, material=(head, shank))


@cache
def countersunk_screw(sizes: Hardware, length: int) -> Part:
    """The head is at the bottom, and `length` includes it."""
    across = sizes.countersunk.head_diameter - _CLEAR_OF_SEAT_MM
    rim = Prism(disc(across), 0, COUNTERSUNK_RIM_MM)
    cone = Prism(
        disc(across), rim.top, sizes.countersunk.head_height, taper=sizes.thread.diameter / across
    )
    shank = Prism(disc(sizes.thread.diameter), cone.top, length)
    return _screw("countersunk", sizes, sizes.countersunk, length, material=(rim, cone, shank))


def _screw(
    name: str, sizes: Hardware, kind: Screw, length: int, material: tuple[Prism, ...]
) -> Part:
    size = f"{sizes.thread.name}x{length}"
    return Part(
        name=f"{name}-{size.lower()}",
        family=Family.SCREW,
        material=material,
        holes=(Prism(regular(6, kind.key), 0, kind.key_depth),),
        frames=_ON_AXIS,
        kind=Kind.HARDWARE,
        title=f"{size} {kind.title}",
        standard=kind.standard,
        nickname=f"{size} screw",
        mass_g=round(kind.head_g + sizes.thread.g_per_mm * length, 3),
    )


@cache
def nut(sizes: Hardware) -> Part:
    """The bearing face is at the bottom, and the nylon ring at the top."""
    own = sizes.nut
    hexagon = Prism(regular(6, own.flats), 0, own.hexagon_height)
    ring = Prism(disc(own.flats - _RING_INSET_MM), hexagon.top, own.height)
    return Part(
        name=f"nut-{sizes.thread.name.lower()}",
        family=Family.NUT,
        material=(hexagon, ring),
        holes=(Prism(disc(sizes.thread.diameter + _CLEAR_OF_SHANK_MM), 0, own.height),),
        frames=_ON_AXIS,
        kind=Kind.HARDWARE,
        title=f"{sizes.thread.name} {own.title}",
        standard=own.standard,
        nickname="lock nut",
        mass_g=own.mass_g,
    )


@cache
def washer(sizes: Hardware) -> Part:
    own = sizes.washer
    return Part(
        name=f"washer-{sizes.thread.name.lower()}",
        family=Family.WASHER,
        material=(Prism(disc(own.diameter), 0, own.thickness),),
        holes=(Prism(disc(own.bore), 0, own.thickness),),
        frames=_ON_AXIS,
        kind=Kind.HARDWARE,
        title=f"{sizes.thread.name} {own.title}",
        standard=own.standard,
        nickname="washer",
        mass_g=own.mass_g,
    )


@cache
def rod(sizes: Hardware, length: int) -> Part:
    size = f"{sizes.thread.name}x{length}"
    return Part(
        name=f"rod-{size.lower()}",
        family=Family.ROD,
        material=(Prism(disc(sizes.thread.diameter), 0, length),),
        frames=_ON_AXIS,
        kind=Kind.HARDWARE,
        title=f"{size} {sizes.rod.title}",
        standard=sizes.rod.standard,
        mass_g=round(sizes.thread.g_per_mm * length, 3),
    )
