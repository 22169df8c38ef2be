"""Screws, nuts, washers and rods. Threads are plain cylinders."""

from functools import cache

from strandbeest_parts.family import Family, Kind
from strandbeest_parts.outline import disc, regular
from strandbeest_parts.part import ON_AXIS, Part, Prism
from strandbeest_parts.sizes import Hardware, Screw

COUNTERSUNK_RIM_MM = 0.2
"""The straight edge of a countersunk head, above its cone."""
_RING_INSET_MM = 0.2
"""How much narrower a nut's nylon ring is drawn than its flats."""
# These two keep the meshes of parts that touch from overlapping.
_CLEAR_OF_SEAT_MM = 0.1
_CLEAR_OF_SHANK_MM = 0.04
_MASS_DECIMALS = 3
"""Masses in g are given to the milligram."""


@cache
def screw(sizes: Hardware, length: int) -> Part:
    """The head is at the bottom, and `length` excludes it."""
    head = Prism(disc(sizes.screw.head_diameter), bottom=0, top=sizes.screw.head_height)
    shank = Prism(disc(sizes.thread.diameter), bottom=head.top, top=head.top + length)
    return _screw("screw", sizes, sizes.screw, length, material=(head, shank))


@cache
def countersunk_screw(sizes: Hardware, length: int) -> Part:
    """The head is at the bottom, and `length` includes it."""
    across = sizes.countersunk.head_diameter - _CLEAR_OF_SEAT_MM
    rim = Prism(disc(across), bottom=0, top=COUNTERSUNK_RIM_MM)
    cone = Prism(
        disc(across),
        bottom=rim.top,
        top=sizes.countersunk.head_height,
        taper=sizes.thread.diameter / across,
    )
    shank = Prism(disc(sizes.thread.diameter), bottom=cone.top, top=length)
    return _screw("countersunk", sizes, sizes.countersunk, length, material=(rim, cone, shank))


def _screw(
    name: str, sizes: Hardware, kind: Screw, length: int, material: tuple[Prism, ...]
) -> Part:
    size = f"{sizes.thread.name}x{length}"
    socket = regular(sides=6, across_flats=kind.key)
    mass_g = kind.head_g + sizes.thread.g_per_mm * length
    return Part(
        name=f"{name}-{size.lower()}",
        family=Family.SCREW,
        material=material,
        holes=(Prism(socket, bottom=0, top=kind.key_depth),),
        frames=ON_AXIS,
        kind=Kind.HARDWARE,
        title=f"{size} {kind.title}",
        standard=kind.standard,
        nickname=f"{size} screw",
        mass_g=round(mass_g, _MASS_DECIMALS),
    )


@cache
def nut(sizes: Hardware) -> Part:
    """The bearing face is at the bottom, and the nylon ring at the top."""
    own = sizes.nut
    hexagon = Prism(regular(sides=6, across_flats=own.flats), bottom=0, top=own.hexagon_height)
    ring = Prism(disc(own.flats - _RING_INSET_MM), bottom=hexagon.top, top=own.height)
    bore = disc(sizes.thread.diameter + _CLEAR_OF_SHANK_MM)
    return Part(
        name=f"nut-{sizes.thread.name.lower()}",
        family=Family.NUT,
        material=(hexagon, ring),
        holes=(Prism(bore, bottom=0, top=own.height),),
        frames=ON_AXIS,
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
        material=(Prism(disc(own.diameter), bottom=0, top=own.thickness),),
        holes=(Prism(disc(own.bore), bottom=0, top=own.thickness),),
        frames=ON_AXIS,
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
        material=(Prism(disc(sizes.thread.diameter), bottom=0, top=length),),
        frames=ON_AXIS,
        kind=Kind.HARDWARE,
        title=f"{size} {sizes.rod.title}",
        standard=sizes.rod.standard,
        mass_g=round(sizes.thread.g_per_mm * length, _MASS_DECIMALS),
    )
