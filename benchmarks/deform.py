"""Link stress beside CalculiX, and the cost of larger meshes."""

import resource
import tempfile
import time
from pathlib import Path

import cadquery as cq
import strandbeest as product
from calculix import solve_in_calculix
from strandbeest.deform.links.link import PrintedLink
from strandbeest.study.stress import loads
from strandbeest.study.stress.margins import PrintedLeg

from benchmarks.timing import strandbeest, table


def commands() -> None:
    with tempfile.TemporaryDirectory() as folder:
        cq.exporters.export(cq.Workplane().box(100, 20, 10).faces(">Z").hole(8), solid := f"{folder}/bar.step")
        bend = ("deform", solid, "--wall=-45,0,0,1,0,0", "--gravity", "--out", f"{folder}/bar.vtu", "--resolution")
        costs = {
            "`stress`": strandbeest("stress", "--out", folder),
            "`stress --fineness 2`": strandbeest("stress", "--out", folder, "--fineness", 2),
            "`deform`, 4 mm": strandbeest(*bend, 4),
            "`deform`, 1.5 mm": strandbeest(*bend, 1.5),
        }
    table(
        ["Work", "CPU s", "Wall s", "Peak MB"],
        ([name, each.cpu_s, each.wall_s, round(each.peak_mb)] for name, each in costs.items()),
    )


def beside_calculix() -> None:
    kit = product.make_kit(product.load_design())
    printed = PrintedLeg(kit)
    links, leg = printed.links, printed.statics
    wrenches, rows = loads.stalled(kit, leg)[:360, leg.on("k")], []
    for fineness in (1, 2.6):
        link, started = PrintedLink.meshed(links["k"].part, kit.design, fineness), time.process_time()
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


PARTS = (commands, beside_calculix)
