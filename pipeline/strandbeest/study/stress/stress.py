"""From a design to each link's stress, deflection and margins, and the page that shows them."""

import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from strandbeest.deform.links.buckling import Shapes, leg_factor, link_factor
from strandbeest.deform.links.leg import Leg
from strandbeest.deform.links.link import PrintedLink
from strandbeest.design.design import Design
from strandbeest.errors import InputError
from strandbeest.kit.assemble import make_kit
from strandbeest.kit.kit import Kit
from strandbeest.kit.stack import Spacing
from strandbeest.linkage.solver import Floats, whole_turn
from strandbeest.output.folder import opened
from strandbeest.output.progress import Progress, silent
from strandbeest.sim.simulate import simulate
from strandbeest.study.stress import loads
from strandbeest.study.stress.page import stress_html
from strandbeest.study.stress.payload import motors_payload_g

ANGLES = 360
WANTED_MARGIN = 2.0
"""On strength and on buckling, for a safe payload. Nearer to buckling, a linear model also understates the bending."""
MOST_BEND = 0.05
"""Of a link's length."""
_TURNS = 3
_BUCKLING_CASES = 100


@dataclass(frozen=True)
class LinkFigures:
    max_stress_mpa: float
    max_deflection_mm: float
    safety_factor: float
    buckling_factor: float
    worst_angle_deg: float


@dataclass(frozen=True)
class Loading:
    links: dict[str, LinkFigures]
    leg_buckling_factor: float
    faults: list[str]
    """Why the model does not hold under this load."""


def stress(
    design: Design, out: str | os.PathLike[str] = "stress", fineness: float = 1.0, progress: Progress = silent
) -> dict[str, Any]:
    """Write `stress.html` and `summary.json` into `out`, and return the summary. `fineness` divides the mesh size."""
    if not 0.5 <= fineness <= 2:
        raise InputError(f"--fineness {fineness:g}: should be from 0.5 to 2.")
    kit = make_kit(design)
    with opened(Path(out)) as folder:
        walk = simulate(design, seconds=(_TURNS + 0.3) * 60 / design.file.drive.rpm, progress=progress)
        links, leg = meshed_leg(kit, fineness, progress)
        cases = {"walking": loads.walking(kit, leg, walk.rollout), "stalled": loads.stalled(kit, leg)}
        progress("Adding up a whole turn", 0)
        shapes = {name: Shapes.of(link) for name, link in links.items()}
        loadings, maps = {}, {}
        for name, wrenches in cases.items():
            loadings[name], maps[name] = _loading(links, shapes, leg, wrenches, feet_held=name == "stalled")
        progress("Finding the largest payload", 0)
        summary = _summary(design, loadings, walk.figures.mass_g) | {"foot_sag_mm": _sag_mm(leg, cases["walking"])}
        summary["shoe_compression_mm"] = walk.figures.shoe_compression_mm
        progress("Writing the page", 0)
        files = {"stress.html": stress_html(kit, walk.rollout, links, maps, summary)}
        folder.replace(files | {"summary.json": json.dumps(summary, indent=2).encode()}, {})
    return summary


def meshed_leg(kit: Kit, fineness: float = 1.0, progress: Progress = silent) -> tuple[dict[str, PrintedLink], Leg]:
    design, links, flexibilities = kit.design, dict[str, PrintedLink](), {}
    for part in (part for part in kit.quantities if part.family == "link"):
        progress("Solving each link for unit loads", len(links) / len(design.linkage.links))
        links[part.name] = PrintedLink.meshed(part, design, fineness)
        flexibilities[part.name] = links[part.name].flexibility
    heights = {name: Spacing(design).bottom(layer) for name, layer in kit.plan.layering.layers.items()}
    return links, Leg(design.motion(whole_turn(ANGLES)), heights, flexibilities)


def _loading(
    links: Mapping[str, PrintedLink], shapes: Mapping[str, Shapes], leg: Leg, wrenches: Floats, feet_held: bool
) -> tuple[Loading, dict[str, Floats]]:
    figures, maps, faults = {}, {}, []
    for name, link in links.items():
        own = wrenches[:, leg.on(name)]
        maps[name], by_case, deflection = link.envelope(own)
        peak, strength = float(by_case.max()), link.material.strength_mpa
        worst_deg = float(by_case.argmax() % ANGLES * 360 / ANGLES)
        figures[name] = LinkFigures(peak, deflection, strength / peak, link_factor(shapes[name], own), worst_deg)
        broken = {
            f"passes its strength of {strength:g} MPa": peak > strength,
            f"bends by over {MOST_BEND:.0%} of its length": deflection
            > MOST_BEND * np.ptp(link.mesh.points, axis=0).max(),
            "is near buckling, or past it": figures[name].buckling_factor < WANTED_MARGIN,
        }
        faults += [f"Link {name} {fault}." for fault, applies in broken.items() if applies]
    hardest = np.argsort(-np.linalg.norm(wrenches[..., :2], axis=2).sum(axis=1))[:_BUCKLING_CASES]
    tried = {*hardest.tolist(), *range(0, len(wrenches), len(wrenches) // _BUCKLING_CASES)}
    sideways = np.eye(6 * len(leg.places))[
        :, [6 * leg.foot_place(foot) + 2 for foot in leg.motion.linkage.feet if feet_held]
    ]
    factor = min(
        leg_factor(list(shapes.values()), wrenches[case], np.hstack([leg.joint_wrenches[case % ANGLES], sideways]))
        for case in tried
    )
    if factor < WANTED_MARGIN:
        faults.append(f"The whole leg folds sideways at {factor:.2f} times this load.")
    return Loading(figures, factor, faults), maps


def _sag_mm(leg: Leg, wrenches: Floats) -> float:
    """By virtual work: how far the links' bending lets a foot rise toward the frame."""
    lifts = (np.tile(loads.pushed(leg, foot, 1j), (len(wrenches) // ANGLES, 1, 1)) for foot in leg.motion.linkage.feet)
    return max(float(leg.work(lift, wrenches).max()) for lift in lifts)


def _summary(design: Design, loadings: Mapping[str, Loading], mass_g: float) -> dict[str, Any]:
    links = {}
    for name in design.linkage.links:
        each = {kind: asdict(loading.links[name]) for kind, loading in loadings.items()}
        worst = {key: max(own[key] for own in each.values()) for key in ("max_stress_mpa", "max_deflection_mm")}
        worst |= {key: min(own[key] for own in each.values()) for key in ("safety_factor", "buckling_factor")}
        links[name] = worst | each
    walking = loadings["walking"]
    margin = min(
        walking.leg_buckling_factor, *(min(each.safety_factor, each.buckling_factor) for each in walking.links.values())
    )
    # Every load is taken to grow with the whole mass.
    for_links = max(0.0, mass_g * margin / WANTED_MARGIN - mass_g + design.file.load.payload_g)
    for_motors = motors_payload_g(design, for_links)
    return {
        "links": links,
        **{
            kind: {"valid": not each.faults, "faults": each.faults, "leg_buckling_factor": each.leg_buckling_factor}
            for kind, each in loadings.items()
        },
        "max_payload_g": for_motors,
        "links_payload_g": int(for_links),
    }
