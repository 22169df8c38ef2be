"""A leg's links under one loading: their figures, and whether the model holds."""

from dataclasses import dataclass

import numpy as np
from strandbeest_parts.family import Family
from strandbeest_parts.part import Part

from strandbeest.arrays import Floats
from strandbeest.deform.links.buckling import Shapes, leg_factor, link_factor
from strandbeest.deform.links.leg import Leg
from strandbeest.deform.links.link import PrintedLink
from strandbeest.deform.stress.result import LinkFigures
from strandbeest.design.design import Design
from strandbeest.errors import Argument, CheckError, InputError
from strandbeest.kit.kit import Kit
from strandbeest.kit.plan.stack import Spacing
from strandbeest.linkage.solver import whole_turn
from strandbeest.progress import Progress, silent

ANGLES = 360
"""Of the crank, in a turn."""
WANTED_MARGIN = 2.0
"""On strength and on buckling, for a safe payload.

Nearer to buckling, a linear model also understates the bending.
"""
MOST_BEND = 0.05
"""Of a link's length."""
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
        return all(link.safety_factor >= WANTED_MARGIN for link in self.links.values())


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
        spacing = Spacing(design)
        layers = kit.plan.layering.layers
        self.statics = Leg(
            motion=design.motion(whole_turn(ANGLES)),
            heights={name: spacing.bottom(layer) for name, layer in layers.items()},
            flexibilities={name: link.flexibility for name, link in self.links.items()},
        )

    def _add_link(self, part: Part, design: Design, fineness: float) -> None:
        try:
            link = PrintedLink.meshed(part, design, fineness)
            self._shapes[part.name] = Shapes.of(link)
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
        hardest = _hardest(wrenches)
        count = len(wrenches)
        buckling_cases = set(hardest.tolist())
        if only_hardest:
            cases = hardest
        else:
            cases = np.arange(count)
            buckling_cases.update(range(0, count, count // _BUCKLING_CASES))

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
            faults += _link_faults(link, figures[name])

        factor = min(self._buckling(wrenches, case, feet_held=feet_held) for case in buckling_cases)
        if factor < WANTED_MARGIN:
            faults.append(f"The whole leg folds sideways at {factor:.2f} times this load.")
        return Loading(links=figures, maps=maps, leg_buckling_factor=factor, faults=faults)

    def _buckling(self, wrenches: Floats, case: int, *, feet_held: bool) -> float:
        leg = self.statics
        held_feet = leg.motion.linkage.soles if feet_held else ()
        along_z = [6 * leg.foot_place(foot) + 2 for foot in held_feet]
        from_ground = np.eye(6 * len(leg.places))[:, along_z]
        from_joints = leg.joint_wrenches[case % ANGLES]
        return leg_factor(
            links=list(self._shapes.values()),
            wrenches=wrenches[case],
            supports=np.hstack([from_joints, from_ground]),
        )


def _link_faults(link: PrintedLink, figures: LinkFigures) -> list[str]:
    name = link.part.name
    strength = link.material.strength_mpa
    length = np.ptp(link.mesh.points, axis=0).max()
    faults = []
    if figures.max_stress_mpa > strength:
        faults.append(f"Link {name} passes its strength of {strength:g} MPa.")
    if figures.max_deflection_mm > MOST_BEND * length:
        faults.append(f"Link {name} bends by over {MOST_BEND:.0%} of its length.")
    if figures.buckling_factor < WANTED_MARGIN:
        faults.append(f"Link {name} is near buckling, or past it.")
    return faults


def _hardest(wrenches: Floats) -> np.ndarray:
    forces_and_moments = wrenches.reshape(len(wrenches), -1, 3)
    sizes = np.linalg.norm(forces_and_moments, axis=2)
    largest_first = np.argsort(-sizes, axis=0)
    return np.unique(largest_first[:_HARDEST_CASES])
