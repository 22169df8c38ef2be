"""From a kit to every file of its build. Nothing is written but a scratch copy of the model.

Each stage imports its own libraries, so a design that is refused never waits for them.
"""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from strandbeest_parts.family import Family, Kind
from strandbeest_parts.part import Part

from strandbeest.build.result import Build
from strandbeest.files.scratch import scratch_folder
from strandbeest.kit.assemble import check_kit
from strandbeest.kit.kit import Kit
from strandbeest.progress import Progress, silent
from strandbeest.results import json_bytes
from strandbeest.robot.walker.shoes import shoe_of

if TYPE_CHECKING:
    from strandbeest.kit.export.item import Item
    from strandbeest.kit.export.solids import Made
    from strandbeest.robot.robot import Robot
    from strandbeest.sim.rollout import Rollout
    from strandbeest.verdict.outcome import Smoke

_MASS_DECIMALS = 3
"""Masses in grams are given to the milligram."""


def make_build(kit: Kit, progress: Progress = silent) -> Build:
    design = kit.design
    shoe_of(design)  # now, so that a missing extra is named before any long work
    progress("Checking that it assembles", 0)
    margins = check_kit(kit)

    progress("Modelling the parts", 0)
    from strandbeest.kit.export import bom, solids

    made = solids.make_solids(kit)
    inertias = {part: solid.inertia for part, solid in made.items()}
    items = bom.bill_of_materials(kit, inertias)

    progress("Exporting parts and plates", 0)
    files = _files_to_make_it(kit, made, items)

    progress("Writing the robot model", 0)
    from strandbeest.robot.formats.writers import model_files
    from strandbeest.robot.walker.walker import solid_robot

    robot = solid_robot(kit, made)
    model = model_files(robot)
    files |= {f"model/{name}": data for name, data in model.items()}

    progress("Walking it", 0)
    smoke, rollout = _walk(kit, robot, model, progress)
    files["smoke.json"] = json_bytes(smoke)
    build = Build(
        design=design,
        mass_g=round(bom.total_g(items), _MASS_DECIMALS),
        printed_mass_g=round(bom.total_g(items, Kind.PRINTED), _MASS_DECIMALS),
        smoke=smoke,
        checks=margins,
        plates=[name for name in files if Path(name).parent.name == "plates"],
        bom=items,
    )

    progress("Writing the report and the assembly guide", 0)
    from strandbeest.report.build_report import report_html
    from strandbeest.report.guide import guide_html

    files["report.html"] = report_html(kit, build, smoke, rollout)
    files["guide.html"] = guide_html(kit)
    return replace(build, files=files)


def _files_to_make_it(kit: Kit, made: "dict[Part, Made]", items: "list[Item]") -> dict[str, bytes]:
    """What is needed to print, cut and buy the parts."""
    from strandbeest.kit.export import bom, cad_files, flat, plates

    design = kit.design
    files = cad_files.part_files(kit, made) | flat.flat_files(kit)
    files["assembly.step"] = cad_files.assembly_step(kit, made)
    files["fit-coupon.stl"] = cad_files.coupon_stl(design.hardware)
    files["prusaslicer.ini"] = plates.slicer_settings(design.file.print)
    files["bom.csv"] = bom.bom_csv(items)
    return files


def _walk(
    kit: Kit, robot: "Robot", model: dict[str, bytes], progress: Progress
) -> "tuple[Smoke, Rollout]":
    """The smoke run, on a scratch copy of the model's files."""
    from strandbeest.verdict.smoke import smoke_run

    walking = partial(progress, "Walking it")
    with scratch_folder(model) as scratch:
        return smoke_run(kit.design, robot, scratch / "robot.urdf", walking)


def part_file_names(kit: Kit, folder: Path) -> list[str]:
    """The files whose names depend on the kit. Any plate in `folder` might be one of them."""
    names = []
    for part in kit.quantities:
        names.append(f"model/meshes/{part.name}.obj")
        if part.kind is Kind.PRINTED:
            names += [f"parts/{part.name}.stl", f"parts/{part.name}.step"]
        if part.family is Family.LINK:
            names += [f"flat/{part.name}.dxf", f"flat/{part.name}.svg"]
    return names + _plate_names(kit, folder)


def _plate_names(kit: Kit, folder: Path) -> list[str]:
    """The numbered plates in `folder` that are of one of this kit's plastics."""
    plastics = {kit.plastic_of(part).name for part in kit.quantities}
    names = []
    for plastic in plastics:
        for plate in folder.glob(f"plates/{plastic}-*.3mf"):
            number = plate.stem.removeprefix(f"{plastic}-")
            if number.isdigit():
                names.append(f"plates/{plate.name}")
    return names
