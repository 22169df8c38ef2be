"""A leg's links under one loading: their figures, and whether the model holds."""

from dataclasses import dataclass

import numpy as np
from strandbeest_parts.part import Family

from strandbeest.arrays import Floats
from strandbeest.deform.links.buckling import Shapes, leg_factor, link_factor
from strandbeest.deform.links.leg import Leg
from strandbeest.deform.links.link import PrintedLink
from strandbeest.deform.stress.result import LinkFigures
from strandbeest.errors import Argument, CheckError, InputError
from strandbeest.kit.kit import Kit
from strandbeest.kit.plan.stack import Spacing
from strandbeest.linkage.solver import whole_turn
from strandbeest.progress import Progress, silent

ANGLES = 360
WANTED_MARGIN = 2.0
"""On strength and on buckling, for a safe payload. Nearer to buckling, a linear model also understates the bending."""
MOST_BEND = 0.05
"""Of a link's length."""
_BUCKLING_CASES = 60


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
        return not self.faults and all(
            each.safety_factor >= WANTED_MARGIN for each in self.links.values()
        )


class PrintedLeg:
    def __init__(self, kit: Kit, fineness: float = 1.0, progress: Progress = silent) -> None:
        design, self.links, self._shapes = kit.design, dict[str, PrintedLink](), dict[str, Shapes]()
        for part in (part for part in kit.quantities if part.family is Family.LINK):
            progress(
                "Solving each link for unit loads", len(self.links) / len(design.linkage.links)
            )
            try:
                self.links[part.name] = PrintedLink.meshed(part, design, fineness)
                self._shapes[part.name] = Shapes.of(self.links[part.name])
            except InputError:
                raise CheckError(
                    f"Link {part.name} could not be meshed. Try a slightly different ",
                    Argument("fineness"),
                    ".",
                ) from None
        heights = {
            name: Spacing(design).bottom(layer) for name, layer in kit.plan.layering.layers.items()
        }
        flexibilities = {name: link.flexibility for name, link in self.links.items()}
        self.statics = Leg(design.motion(whole_turn(ANGLES)), heights, flexibilities)

    def under(
        self, wrenches: Floats, feet_held: bool = False, only_hardest: bool = False
    ) -> Loading:
        """`only_hardest` is quicker: it tries just the cases with the most force or moment on each pin."""
        cases = _hardest(wrenches) if only_hardest else np.arange(len(wrenches))
        figures, maps, faults = {}, {}, []
        for name, link in self.links.items():
            own = wrenches[cases, self.statics.on(name)]
            maps[name], by_case, deflection = link.envelope(own)
            peak, strength = float(by_case.max()), link.material.strength_mpa
            worst_deg = float(cases[by_case.argmax()] % ANGLES * 360 / ANGLES)
            figures[name] = LinkFigures(
                peak, deflection, strength / peak, link_factor(self._shapes[name], own), worst_deg
            )
            length = np.ptp(link.mesh.points, axis=0).max()
            broken = {
                f"passes its strength of {strength:g} MPa": peak > strength,
                f"bends by over {MOST_BEND:.0%} of its length": deflection > MOST_BEND * length,
                "is near buckling, or past it": figures[name].buckling_factor < WANTED_MARGIN,
            }
            faults += [f"Link {name} {fault}." for fault, applies in broken.items() if applies]
        spread = () if only_hardest else range(0, len(wrenches), len(wrenches) // _BUCKLING_CASES)
        factor = min(
            self._buckling(wrenches, case, feet_held)
            for case in {*_hardest(wrenches).tolist(), *spread}
        )
        if factor < WANTED_MARGIN:
            faults.append(f"The whole leg folds sideways at {factor:.2f} times this load.")
        return Loading(figures, maps, factor, faults)

    def _buckling(self, wrenches: Floats, case: int, feet_held: bool) -> float:
        leg = self.statics
        sideways = [6 * leg.foot_place(foot) + 2 for foot in leg.motion.linkage.soles if feet_held]
        supports = np.hstack(
            [leg.joint_wrenches[case % ANGLES], np.eye(6 * len(leg.places))[:, sideways]]
        )
        return leg_factor(list(self._shapes.values()), wrenches[case], supports)


def _hardest(wrenches: Floats) -> np.ndarray:
    sizes = np.linalg.norm(wrenches.reshape(len(wrenches), -1, 3), axis=2)
    return np.unique(np.argsort(-sizes, axis=0)[:8])
