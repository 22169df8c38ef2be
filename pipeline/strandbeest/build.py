"""A build: its stages in order, and what happens to the files that they make."""

import json
import os
from dataclasses import asdict
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Any

from strandbeest.design.design import Design
from strandbeest.design.write import design_files
from strandbeest.output.fingerprint import fingerprint
from strandbeest.output.folder import OutputFolder, opened, scratch_folder
from strandbeest.output.progress import Progress, silent

FAILED = "failed"
_SUMMARY = "summary.json"


def build_walker(design: Design, out: str | os.PathLike[str] = "build", progress: Progress = silent) -> dict[str, Any]:
    """Write the kit and its model into `out`, and return the summary. An unchanged build is not done again.

    If the smoke run fails, `summary["smoke"]["passed"]` is False, and the files go into `out/failed` instead.
    """
    about = {"version": metadata.version("strandbeest"), "fingerprint": fingerprint(*design_files(design).values())}
    with opened(Path(out)) as folder:
        failed = OutputFolder(folder.path / FAILED)
        failed.finish()
        if folder.manifest().get("fingerprint") == about["fingerprint"] and folder.is_intact():
            progress("Already up to date", 1)
            summary = json.loads(folder.read(_SUMMARY))
        else:
            files, summary = make_files(design, progress)
            (folder if summary["smoke"]["passed"] else failed).replace(files, about)
        if summary["smoke"]["passed"]:
            failed.clear()
    return summary


def make_files(design: Design, progress: Progress = silent) -> tuple[dict[str, bytes], dict[str, Any]]:
    """Every file of a build, by name, and the summary."""
    # Each stage imports its own libraries, so a design that is refused, or is already built, never waits for them.
    progress("Planning layers, bows and screws", 0)
    from strandbeest.kit.assemble import check_kit, make_kit
    from strandbeest.robot.shoes import shoe_of

    kit = make_kit(design)
    shoe_of(design)  # now, so that a missing extra is named before any long work
    progress("Checking that it assembles", 0)
    margins = check_kit(kit)

    progress("Modelling the parts", 0)
    from strandbeest.kit import bom, export, flat, plates, solids

    made = solids.make_solids(kit)
    inertias = {part: each.inertia for part, each in made.items()}
    items = bom.bill_of_materials(kit, inertias)
    progress("Exporting parts and plates", 0)
    files = export.part_files(kit, made) | flat.flat_files(kit)
    files |= {
        "assembly.step": export.assembly_step(kit, made),
        "fit-coupon.stl": export.coupon_stl(),
        "prusaslicer.ini": plates.slicer_settings(design.file.print),
        "bom.csv": bom.bom_csv(items),
    }

    progress("Writing the robot model", 0)
    from strandbeest.robot import walker, writers

    robot = walker.solid_robot(kit, made)
    model = writers.model_files(robot)
    files |= {f"model/{name}": data for name, data in model.items()}

    progress("Walking it in PyBullet", 0)
    from strandbeest.sim.smoke import smoke_run

    with scratch_folder(model) as scratch:
        smoke, rollout = smoke_run(design, robot, scratch / "robot.urdf", partial(progress, "Walking it in PyBullet"))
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

    files |= {"report.html": build_report.report_html(kit, summary, rollout), "guide.html": guide.guide_html(kit)}
    files |= {name: text.encode() for name, text in design_files(design).items()}
    return files | {"smoke.json": _json(smoke), _SUMMARY: _json(summary)}, summary


def _json(value: Any) -> bytes:
    return (json.dumps(value, indent=2) + "\n").encode()
