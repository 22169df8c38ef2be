"""A leg's links under one loading: their figures, and whether the model holds."""

from dataclasses import dataclass

import numpy as np
from strandbeest_parts.family import Family
from strandbeest_parts.part import Part

from strandbeest.arrays import Floats
from strandbeest.deform.links.buckling import shapes_of
from strandbeest.deform.links.link import PrintedLink
from strandbeest.deform.stress.result import LinkFigures
from strandbeest.design.design import Design
from strandbeest.errors import Argument, CheckError, InputError
from strandbeest.kit.kit import Kit
from strandbeest.progress import Progress, silent
from strandbeest.strength import limits
from strandbeest.strength.buckling import Shapes, least_leg_factor, link_factor
from strandbeest.strength.leg import ANGLES, Leg

_BUCKLING_CASES = 60
"""About so many, evenly spread, are tried on the whole leg, besides the hardest."""
_HARDEST_CASES = 8
"""For each force and each moment on a pin."""


@dataclass(frozen=True)
class Loading:
    links: dict[str, LinkFigures]
    maps: dict[str, Floats]
    """The peak stress at each link's surface vertices."""
    leg_buckling_factor: float
    faults: list[str]
    """Why the model does not hold under this load."""

    @property
    def is_safe(self) -> bool:
        if self.faults:
            return False
        return all(link.safety_factor >= limits.WANTED_MARGIN for link in self.links.values())


class PrintedLeg:
    """A kit's links, each solved for unit loads, and the statics that join them."""

    def __init__(self, kit: Kit, fineness: float = 1.0, progress: Progress = silent) -> None:
        design = kit.design
        self.links: dict[str, PrintedLink] = {}
        self._shapes: dict[str, Shapes] = {}
        parts = [part for part in kit.quantities if part.family is Family.LINK]
        for done, part in enumerate(parts):
            progress("Solving each link for unit loads", done / len(design.linkage.links))
            self._add_link(part, design, fineness)
        self.statics = Leg.of(kit, {name: link.flexibility for name, link in self.links.items()})

    def _add_link(self, part: Part, design: Design, fineness: float) -> None:
        try:
            link = PrintedLink.meshed(part, design, fineness)
            self._shapes[part.name] = shapes_of(link)
        except InputError:
            raise CheckError(
                f"Link {part.name} could not be meshed. Try a slightly different ",
                Argument("fineness"),
                ".",
            ) from None
        self.links[part.name] = link

    def under(
        self, wrenches: Floats, feet_held: bool = False, only_hardest: bool = False
    ) -> Loading:
        """`only_hardest` is quicker: it tries the cases with the most force or moment on a pin."""
        if only_hardest:
            cases = buckling_cases = limits.hardest_cases(wrenches, count=_HARDEST_CASES)
        else:
            cases = np.arange(len(wrenches))
            buckling_cases = limits.buckling_cases(
                wrenches, hardest=_HARDEST_CASES, spread=_BUCKLING_CASES
            )

        figures = {}
        maps = {}
        faults = []
        for name, link in self.links.items():
            own = wrenches[cases, self.statics.on(name)]
            envelope = link.envelope(own)
            peak_mpa = float(envelope.by_case_mpa.max())
            worst_case = cases[envelope.by_case_mpa.argmax()]
            maps[name] = envelope.by_vertex_mpa
            figures[name] = LinkFigures(
                max_stress_mpa=peak_mpa,
                max_deflection_mm=envelope.deflection_mm,
                safety_factor=link.material.strength_mpa / peak_mpa,
                buckling_factor=link_factor(self._shapes[name], own),
                worst_angle_deg=float((worst_case % ANGLES) * 360 / ANGLES),
            )
            faults += limits.link_faults(
                name,
                strength_mpa=link.material.strength_mpa,
                safety_factor=figures[name].safety_factor,
                bend=limits.bend_share(link.part, envelope.deflection_mm),
                buckling_factor=figures[name].buckling_factor,
            )

        shapes = list(self._shapes.values())
        factor = least_leg_factor(self.statics, shapes, wrenches, buckling_cases, feet_held)
        faults += limits.leg_faults(factor)
        return Loading(links=figures, maps=maps, leg_buckling_factor=factor, faults=faults)
