"""From a design to each link's stress, deflection and margins, and the page that shows them."""

import json
import os
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from strandbeest.arguments import checked_types
from strandbeest.arrays import Floats
from strandbeest.deform.links.leg import Leg
from strandbeest.deform.stress import loads, payload
from strandbeest.deform.stress.margins import ANGLES, Loading, PrintedLeg
from strandbeest.deform.stress.page import stress_html
from strandbeest.design.design import Design
from strandbeest.errors import InputError
from strandbeest.files.folder import opened
from strandbeest.kit.assemble import make_kit
from strandbeest.progress import Progress, silent


@checked_types
def stress(
    design: Design,
    out: str | os.PathLike[str] = "stress",
    fineness: float = 1.0,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Write `stress.html` and `summary.json` into `out`, and return the summary. `fineness` divides the mesh size."""
    if not 0.5 <= fineness <= 2:
        raise InputError(f"--fineness {fineness:g}: should be from 0.5 to 2.")
    with opened(Path(out), "stress", design.sources) as folder:
        folder.require_free(["stress.html", "summary.json"])
        kit = make_kit(design)
        progress("Walking in MuJoCo", 0)
        walk, leg = payload.walk_of(design), PrintedLeg(kit, fineness, progress)
        progress("Adding up a whole turn", 0)
        walking = loads.walking(kit, leg.statics, walk.rollout)
        loadings = {
            "walking": leg.under(walking),
            "stalled": leg.under(loads.stalled(kit, leg.statics), feet_held=True),
        }
        progress("Finding the largest payload", 0)
        most_g, limit = payload.largest_payload(kit, leg)
        summary = _by_link_and_loading(loadings) | {
            "layers": kit.plan.layering.count,
            "foot_sag_mm": _sag_mm(leg.statics, walking),
            "shoe_compression_mm": walk.figures.shoe_compression_mm,
            "max_payload_g": most_g,
            "payload_limit": limit,
            "overloaded": payload.limit_in(walk, loadings["walking"]),
        }
        progress("Writing the page", 0)
        page = stress_html(
            kit,
            walk.rollout,
            leg.links,
            {kind: each.maps for kind, each in loadings.items()},
            summary,
        )
        folder.replace(
            {"stress.html": page, "summary.json": json.dumps(summary, indent=2).encode()}
        )
    return summary


def _sag_mm(leg: Leg, wrenches: Floats) -> float:
    """By virtual work: how far the links' bending lets a foot rise toward the frame."""
    lifts = (
        np.tile(loads.pushed(leg, foot, 1j), (len(wrenches) // ANGLES, 1, 1))
        for foot in leg.motion.linkage.soles
    )
    return max(float(leg.work(lift, wrenches).max()) for lift in lifts)


def _by_link_and_loading(loadings: Mapping[str, Loading]) -> dict[str, Any]:
    links = {}
    for name in loadings["walking"].links:
        each = {kind: asdict(loading.links[name]) for kind, loading in loadings.items()}
        worst = {
            key: max(own[key] for own in each.values())
            for key in ("max_stress_mpa", "max_deflection_mm")
        }
        worst |= {
            key: min(own[key] for own in each.values())
            for key in ("safety_factor", "buckling_factor")
        }
        links[name] = worst | each
    return {"links": links} | {
        kind: {
            "valid": not each.faults,
            "faults": each.faults,
            "leg_buckling_factor": each.leg_buckling_factor,
        }
        for kind, each in loadings.items()
    }
