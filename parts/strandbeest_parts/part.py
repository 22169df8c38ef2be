"""The one description of a part that solids, collision checks and masses are all read from."""

from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
import shapely
from shapely import Polygon, affinity

from strandbeest_parts.outline import moved

remembered = lru_cache(maxsize=512)
"""The same dimensions give the very same part, so a sweep draws and weighs it once."""


class Family(Enum):
    """What a part is for."""

    LINK = "link"
    SHOE = "shoe"
    WEB = "web"
    PLATE = "plate"
    DECK = "deck"
    STOP = "stop"
    PILLAR = "pillar"
    SPACER = "spacer"
    SHIM = "shim"
    COUPON = "coupon"
    SCREW = "screw"
    NUT = "nut"
    WASHER = "washer"
    ROD = "rod"
    MOTOR = "motor"
    SHAFT = "shaft"
    BATTERY = "battery"
    PAYLOAD = "payload"


class Kind(Enum):
    """How a part is come by, in the order of the bill of materials."""

    PRINTED = "printed"
    HARDWARE = "hardware"
    BOUGHT = "bought"


@dataclass(frozen=True)
class Prism:
    """An outline raised from `bottom` to `top`, and scaled about its centre by `taper` on the way up."""

    outline: Polygon
    bottom: float
    top: float
    taper: float = 1.0

    def outline_at(self, fraction: float) -> Polygon:
        factor = 1 + (self.taper - 1) * fraction
        return (
            self.outline
            if factor == 1
            else affinity.scale(self.outline, factor, factor, origin="centroid")
        )


@dataclass(frozen=True)
class Frame:
    """A joint's place on a part. Its axis is the part's z."""

    at: complex
    z: float


@dataclass(frozen=True)
class Label:
    """Where the part's name is cut into an upward face, and the room for it."""

    at: complex
    direction: complex
    z: float
    width: float
    height: float


@dataclass(frozen=True, eq=False)
class Part:
    """`material` less `holes`. A printed part stands as it prints, on z = 0."""

    name: str
    family: Family
    material: tuple[Prism, ...]
    holes: tuple[Prism, ...] = ()
    frames: dict[str, Frame] = field(default_factory=dict)
    label: Label | None = None
    kind: Kind = Kind.PRINTED
    title: str = ""
    """What to ask a shop for."""
    standard: str = ""
    nickname: str = ""
    """What the guide's pictures call it, if not by its name."""
    mass_g: float = 0.0
    """Of a part that is not printed."""

    @cached_property
    def height(self) -> float:
        return max(prism.top for prism in self.material)

    @cached_property
    def footprint(self) -> Polygon:
        return shapely.union_all([prism.outline for prism in self.material])

    def sections(self, up_tapers: float = 1.0) -> list[Prism]:
        """The part as straight slabs, bottom to top. A taper counts as it is at that fraction of its height."""
        levels = sorted(
            {round(z, 6) for prism in self.material + self.holes for z in (prism.bottom, prism.top)}
        )
        slabs = []
        for bottom, top in pairwise(levels):
            solid, empty = (
                shapely.union_all(
                    [
                        p.outline_at(up_tapers)
                        for p in prisms
                        if p.bottom < (bottom + top) / 2 < p.top
                    ]
                )
                for prisms in (self.material, self.holes)
            )
            if not solid.is_empty:
                slabs.append(Prism(solid.difference(empty), bottom, top))
        return slabs

    @cached_property
    def profile(self) -> Polygon:
        """Its top face: all there is to a flat part."""
        return self.sections()[-1].outline

    @cached_property
    def is_flat(self) -> bool:
        """The same from both faces, its label aside."""
        for prisms in (self.material, self.holes):
            ends = [(p.bottom, p.top, p.outline.area, p.outline_at(1).area) for p in prisms]
            turned = [
                (self.height - top, self.height - bottom, above, below)
                for bottom, top, below, above in ends
            ]
            if sorted(np.round(ends, 6).tolist()) != sorted(np.round(turned, 6).tolist()):
                return False
        return True

    @cached_property
    def mirror_image(self) -> tuple["Part", complex]:
        """The part that is this one mirrored in its x axis, and the turn to give it. It is itself if symmetric."""
        for turn in (1, -1):
            if all(
                moved(slab.outline, turn=turn, mirrored=True)
                .symmetric_difference(slab.outline)
                .area
                < 0.005 * slab.outline.length
                for slab in self.sections()
            ):
                return self, turn
        material, holes = (
            tuple(replace(prism, outline=moved(prism.outline, mirrored=True)) for prism in prisms)
            for prisms in (self.material, self.holes)
        )
        frames = {name: Frame(frame.at.conjugate(), frame.z) for name, frame in self.frames.items()}
        label = self.label and replace(
            self.label, at=self.label.at.conjugate(), direction=self.label.direction.conjugate()
        )
        return replace(
            self, name=f"{self.name}r", material=material, holes=holes, frames=frames, label=label
        ), 1
