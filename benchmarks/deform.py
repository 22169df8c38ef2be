"""Link stress beside CalculiX, on the usual mesh and on one of ten times the unknowns."""

import resource
import tempfile
import time
from pathlib import Path

import strandbeest
from calculix import solve_in_calculix
from strandbeest.deform.links.link import PrintedLink
from strandbeest.deform.stress.margins import PrintedLeg
from strandbeest.strength import loads

from benchmarks.timing import table


def beside_calculix() -> None:
    kit = strandbeest.make_kit(strandbeest.load_design())
    printed = PrintedLeg(kit)
    links, leg = printed.links, printed.statics
    wrenches, rows = loads.stalled(kit, leg)[:360, leg.on("k")], []
    for fineness in (1, 2.6):
        link, started = (
            PrintedLink.meshed(links["k"].part, kit.design, fineness),
            time.process_time(),
        )
        link.envelope(wrenches)
        ours = time.process_time() - started
        one = _calculix_s(link, link.unit_loads @ link.shares(wrenches[:1]).T)
        units = _calculix_s(link, link.unit_loads) / ours if fineness == 1 else ""
        rows.append([f"{link.mesh.points.size:,}", ours, one, round(360 * one / ours), units])
    table(
        [
            "Unknowns",
            "Ours, 360 cases, s",
            "CalculiX, one case, s",
            "Ratio to a run a case",
            "Ratio to its unit loads alone",
        ],
        rows,
    )


def _calculix_s(link: PrintedLink, cases: object) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    with tempfile.TemporaryDirectory() as folder:
        solve_in_calculix(link, cases, Path(folder))
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


PARTS = (beside_calculix,)
