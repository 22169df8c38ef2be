"""The finite elements' verdict on a walk, to set beside the quick check's."""

from typing import NamedTuple

from strandbeest import load_design
from strandbeest.strength import limits, loads


class Severities(NamedTuple):
    """The beams' worst figures over the finite elements'. Under 1 is lenient."""

    stress: float
    bend: float
    buckling: float
    by_link: list[float]


def walker(linkage, scale=1, width=8, thickness=3, plastic="pla", payload_g=0, friction=0.35):
    """With a slow, strong motor, so that a large one walks too."""
    changes = {
        "linkage": linkage,
        "scale": scale,
        "links.width": width,
        "links.thickness": thickness,
        "material": plastic,
        "load.payload_g": payload_g,
        "friction.ground": friction,
        "print.bed": [900, 900],
        "drive.motor": "n20-298",
        "drive.rpm": 25,
    }
    return load_design(None, changes)


def severities(kit, rollouts, quick):
    from strandbeest.deform.stress.margins import PrintedLeg

    leg = PrintedLeg(kit)
    meshed = leg.under(loads.walking(kit, leg.statics, *rollouts))
    links = meshed.links
    bends = [
        limits.bend_share(leg.links[name].part, link.max_deflection_mm)
        for name, link in links.items()
    ]
    buckling = min(meshed.leg_buckling_factor, *(link.buckling_factor for link in links.values()))
    return Severities(
        stress=min(link.safety_factor for link in links.values()) / quick.safety_factor,
        bend=quick.bend_share / max(bends),
        buckling=buckling / quick.buckling_factor,
        by_link=[link.safety_factor / quick.safety_factors[name] for name, link in links.items()],
    )
