"""Fitting a shoe to each foot."""

from collections.abc import Mapping

import numpy as np
import shapely
from strandbeest_parts.outline import disc
from strandbeest_parts.part import Part
from strandbeest_parts.shoe import ShoeSize, shoe

from strandbeest.design.design import Design
from strandbeest.errors import AssemblyError
from strandbeest.linkage.definition import Linkage

_STANCE_SHARE = 0.15
"""Of the foot's lift. Below it, the foot may be on the ground."""
_BEYOND_STANCE_DEG = 45
_GRAIN_DEG = 5
"""Similar designs then have the same arch, which is solved only once."""
_LEAST_UNDERCUT = 0.06


def stance(design: Design, foot: str) -> tuple[complex, int]:
    """The ground's middle direction in the foot's link, and how many degrees it swings to either side."""
    height = design.turn.pins[foot].imag
    direction = design.turn.pose(design.linkage.link_of(foot))[1]
    downs = -1j / direction[height < height.min() + _STANCE_SHARE * np.ptp(height)]
    swing = np.angle(downs / downs.mean())
    middle = np.degrees(np.angle(downs.mean()) + (swing.min() + swing.max()) / 2)
    return complex(np.exp(1j * np.radians(round(middle)))), _GRAIN_DEG * round(
        np.degrees(np.ptp(swing)) / 2 / _GRAIN_DEG
    )


def arch_deg(design: Design) -> tuple[int, int]:
    """Half of the angle that the ground meets a shoe over, and half of the arch's."""
    swing = max(stance(design, foot)[1] for foot in design.linkage.soles)
    return swing, swing + _BEYOND_STANCE_DEG


def shoes_for(design: Design, links: Mapping[str, Part]) -> dict[str, Part]:
    """By foot."""
    if (size := design.shoe) is None:
        return {}
    return {
        foot: _fitted(design, size, link, foot)
        for name, link in links.items()
        for foot in design.linkage.soles_on(name)
    }


def _name(linkage: Linkage, sole: str) -> str:
    """As short as tells it apart. No link's name has a dash."""
    link = linkage.link_of(sole)
    if len(linkage.soles_on(link)) > 1:
        return f"shoe-{link}-{linkage.soles_on(link).index(sole) + 1}"
    return "shoe" if len(linkage.soles) == 1 and "shoe" not in linkage.links else f"shoe-{link}"


def _fitted(design: Design, size: ShoeSize, link: Part, foot: str) -> Part:
    at, bars = link.frames[foot].at, link.material[0].outline
    part = shoe(
        _name(design.linkage, foot), size, bars, at, stance(design, foot)[0], arch_deg(design)[1]
    )
    # It stays on if it must stretch to pass the ridge: that is, if it wraps well over half of it.
    wrapped = (
        part.footprint.intersection(disc(2 * size.ridge_radius, at).exterior).length
        / size.ridge_radius
    )
    is_hollow = any(
        shapely.Polygon(ring).distance(shapely.Point(at.real, at.imag)) > 1
        for ring in part.footprint.interiors
    )
    if not is_hollow or wrapped < np.pi or 1 - np.sin(wrapped / 2) < _LEAST_UNDERCUT:
        raise AssemblyError(
            f"feet.shoe: the bars of {link.name} leave too little of its foot free for a shoe to grip. "
            f"Raise feet.radius ({size.foot_radius:g}), or lower links.width ({design.file.links.width:g})."
        )
    return part
