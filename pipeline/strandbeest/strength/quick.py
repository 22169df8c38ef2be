"""The quick check of a leg's strength, by beams. It errs on the safe side of `stress`."""

from dataclasses import dataclass

from strandbeest_parts.family import Family

from strandbeest.arrays import Floats
from strandbeest.kit.kit import Kit
from strandbeest.kit.plan.shapes import eyes
from strandbeest.sim.rollout import Rollout
from strandbeest.strength import limits, loads
from strandbeest.strength.beams import Beams
from strandbeest.strength.buckling import MOST_FACTOR, least_leg_factor, link_factor
from strandbeest.strength.cocking import cocking_factor
from strandbeest.strength.core import Core
from strandbeest.strength.frame import Frame
from strandbeest.strength.leg import Leg
from strandbeest.strength.peaks import peak_stress_mpa

# Fitted to our own finite elements, so that each figure is 1 to 1.3 times as severe as theirs.
_STRESS_ALLOWANCE = 1.15
_BEND_ALLOWANCE = 1.16
_LEG_BUCKLING_ALLOWANCE = 1.15
_LINK_BUCKLING_ALLOWANCE = 1.5
"""Beams put a kinked link's buckling load up to 1.45 times too high."""

_BUCKLING_CASES = 20
"""About so many, evenly spread, are tried for buckling, besides the hardest."""
_HARDEST_CASES = 3
"""For each force and each moment on a pin."""


@dataclass(frozen=True)
class Strength:
    """A leg's worst figures under one loading.

    Attributes:
        safety_factors: By link, the plastic's strength over the peak stress.
        weakest_link: The name of the link with the lowest.
        safety_factor: That link's.
        bend_share: The most that any link bends, as a share of its length.
        buckling_factor: How many times this load would buckle a link, or fold the whole leg.
        cocking_factor: At most, the friction work in the joints with pins that cock in their
            holes, over that with pins that stay square.
        faults: What makes the load unsafe. There are none if it is safe.
    """

    safety_factors: dict[str, float]
    weakest_link: str
    safety_factor: float
    bend_share: float
    buckling_factor: float
    cocking_factor: float
    faults: list[str]


class BeamLeg:
    """A kit's links as frames of beams, and the statics that join them."""

    def __init__(self, kit: Kit) -> None:
        design = kit.design
        self._design = design
        self._parts = {part.name: part for part in kit.quantities if part.family is Family.LINK}
        self.frames: dict[str, Frame] = {}
        for name in design.linkage.links:
            part = self._parts[name]
            own_eyes = eyes(design, name, kit.plan.pins[name])
            core = Core.of(part, design.file.print)
            beams = Beams.along(part, kit.plan.bars[name], own_eyes, core, design.link_width_mm)
            self.frames[name] = Frame(beams=beams, eyes=own_eyes, plastic=design.plastic)
        self.statics = Leg.of(kit, {name: frame.flexibility for name, frame in self.frames.items()})

    def under(self, wrenches: Floats, from_pins: Floats | None = None) -> Strength:
        """With the feet free to slide sideways.

        `wrenches` are (case, place, 6), in whole turns, as `statics.carried` or `loads.pushed`
        gives them. The cocking factor is of `from_pins`, which by default are the same.
        """
        from_pins = wrenches if from_pins is None else from_pins
        strength_mpa = self._design.plastic.strength_mpa
        cases = limits.buckling_cases(wrenches, hardest=_HARDEST_CASES, spread=_BUCKLING_CASES)
        safety_factors = {}
        bends = []
        buckling_factors = []
        faults = []
        for name, frame in self.frames.items():
            own = wrenches[:, self.statics.on(name)]
            peak_mpa = _STRESS_ALLOWANCE * peak_stress_mpa(frame, own)
            safety_factors[name] = strength_mpa / max(peak_mpa, strength_mpa / MOST_FACTOR)
            deflection_mm = _BEND_ALLOWANCE * frame.deflection_mm(own)
            bends.append(limits.bend_share(self._parts[name], deflection_mm))
            as_strut = link_factor(frame.shapes, own[cases])
            buckling_factors.append(as_strut / _LINK_BUCKLING_ALLOWANCE)
            faults += limits.margin_faults(name, safety_factors[name])
            faults += limits.link_faults(
                name,
                strength_mpa=strength_mpa,
                safety_factor=safety_factors[name],
                bend=bends[-1],
                buckling_factor=buckling_factors[-1],
            )

        shapes = [frame.shapes for frame in self.frames.values()]
        folding = least_leg_factor(self.statics, shapes, wrenches, cases, feet_held=False)
        folding /= _LEG_BUCKLING_ALLOWANCE
        weakest = min(safety_factors, key=safety_factors.__getitem__)
        return Strength(
            safety_factors=safety_factors,
            weakest_link=weakest,
            safety_factor=safety_factors[weakest],
            bend_share=max(bends),
            buckling_factor=min(folding, *buckling_factors),
            cocking_factor=cocking_factor(self._design, self.statics, from_pins),
            faults=faults + limits.leg_faults(folding),
        )


def link_strength(kit: Kit, straight: Rollout, *others: Rollout) -> Strength:
    """Over the last crank turn of each of some runs in MuJoCo. Pins cock as in the straight one.

    Raises:
        CheckError: The walker fell over, or a crank made no whole turn.
    """
    leg = BeamLeg(kit)
    statics = leg.statics
    wrenches = loads.walking(kit, statics, straight, *others)
    from_ground = loads.measured(kit, statics, straight).from_ground
    from_pins = wrenches[: len(from_ground)] - from_ground
    return leg.under(wrenches, from_pins)
