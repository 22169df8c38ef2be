"""A build: its stages in order, and what happens to the files that they make."""

import json
import os
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from strandbeest.arguments import checked_types
from strandbeest.design.design import Design
from strandbeest.design.record import RECORD, kit_record
from strandbeest.design.write import identity
from strandbeest.files.fingerprint import fingerprint
from strandbeest.files.folder import OutputFolder, opened
from strandbeest.files.scratch import scratch_folder
from strandbeest.progress import Progress, silent

if TYPE_CHECKING:
    from strandbeest.kit.kit import Kit

FAILED = "failed"
_SUMMARY = "summary.json"
EVERY_KITS_FILES = (
    *("report.html", "guide.html", "bom.csv", "assembly.step", "smoke.json", _SUMMARY),
    *(
        "fit-coupon.stl",
        "prusaslicer.ini",
        "model/robot.urdf",
        "model/robot.xml",
        "model/robot.sdf",
    ),
)


@checked_types
def build_walker(
    design: Design, out: str | os.PathLike[str] = "build", progress: Progress = silent
) -> dict[str, Any]:
    """Write the kit and its model into `out`, and return the summary. An unchanged build is not done again.

    If the smoke run fails, `summary["smoke"]["passed"]` is False, and the files go into `out/failed` instead.
    """
    wanted = fingerprint(identity(design))
    with opened(Path(out), "build", design.sources) as folder:
        failed = _failed_folder(folder)
        if folder.holds(wanted):
            progress("Already up to date", 1)
            summary = json.loads(folder.read(_SUMMARY))
        else:
            for each in (folder, failed):
                each.require_free([*EVERY_KITS_FILES, *kit_record(design, each)])
            # Each stage imports its own libraries, so a design that is refused or built already never waits for them.
            progress("Planning layers, bows and screws", 0)
            from strandbeest.kit.assemble import make_kit

            kit = make_kit(design)
            for each in (folder, failed):
                each.require_free(_own_files(kit, each.path))
            files, summary = make_files(kit, progress)
            target = folder if summary["smoke"]["passed"] else failed
            target.replace(files | kit_record(design, target), wanted)
        if summary["smoke"]["passed"]:
            failed.clear()
    return summary


def _failed_folder(folder: OutputFolder) -> OutputFolder:
    """A design that was mended in there stays, and never stands in the way of a later build."""
    failed = OutputFolder(folder.path / FAILED, folder.command, folder.inputs)
    failed.finish()
    if failed.is_changed(RECORD):
        failed.inputs += (failed.path / RECORD,)
    return failed


def _own_files(kit: "Kit", folder: Path) -> list[str]:
    """The files whose names depend on the kit. How many plates it fills is not known yet."""
    names = []
    for part in kit.quantities:
        names.append(f"model/meshes/{part.name}.obj")
        if part.kind == "printed":
            names += [f"parts/{part.name}.stl", f"parts/{part.name}.step"]
        if part.family == "link":
            names += [f"flat/{part.name}.dxf", f"flat/{part.name}.svg"]
    for plastic in {part.plastic or kit.design.file.material for part in kit.quantities}:
        plates = (path.name for path in folder.glob(f"plates/{plastic}-*.3mf"))
        names += [f"plates/{name}" for name in plates if name[len(plastic) + 1 : -4].isdigit()]
    return names


def make_files(kit: "Kit", progress: Progress = silent) -> tuple[dict[str, bytes], dict[str, Any]]:
    """Every file of a build but the design's own, by name, and the summary."""
    from strandbeest.kit.assemble import check_kit
    from strandbeest.robot.shoes import shoe_of

    design = kit.design
    shoe_of(design)  # now, so that a missing extra is named before any long work
    progress("Checking that it assembles", 0)
    margins = check_kit(kit)

    progress("Modelling the parts", 0)
    from strandbeest.kit.export import bom, cad_files, flat, plates, solids

    made = solids.make_solids(kit)
    inertias = {part: each.inertia for part, each in made.items()}
    items = bom.bill_of_materials(kit, inertias)
    progress("Exporting parts and plates", 0)
    files = cad_files.part_files(kit, made) | flat.flat_files(kit)
    files |= {
        "assembly.step": cad_files.assembly_step(kit, made),
        "fit-coupon.stl": cad_files.coupon_stl(),
        "prusaslicer.ini": plates.slicer_settings(design.file.print),
        "bom.csv": bom.bom_csv(items),
    }

    progress("Writing the robot model", 0)
    from strandbeest.robot import walker, writers

    robot = walker.solid_robot(kit, made)
    model = writers.model_files(robot)
    files |= {f"model/{name}": data for name, data in model.items()}

    from strandbeest.verdict.smoke import smoke_run

    progress("Walking it", 0)

    with scratch_folder(model) as scratch:
        smoke, rollout = smoke_run(
            design, robot, scratch / "robot.urdf", partial(progress, "Walking it")
        )
    summary = {
        "mass_g": round(bom.total_g(items), 3),
        "printed_mass_g": round(bom.total_g(items, "printed"), 3),
        "smoke": smoke,
        "checks": [asdict(margin) for margin in margins],
        "plates": [name for name in files if name.startswith("plates/")],
        "bom": [asdict(item) for item in items],
    }

    progress("Writing the report and the assembly guide", 0)
    from strandbeest.report import build_report, guide

    files |= {
        "report.html": build_report.report_html(kit, summary, rollout),
        "guide.html": guide.guide_html(kit),
    }
    return files | {"smoke.json": _json(smoke), _SUMMARY: _json(summary)}, summary


def _json(value: Any) -> bytes:
    return (json.dumps(value, indent=2) + "\n").encode()
