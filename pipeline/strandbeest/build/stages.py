"""From a kit to every file of its build. Nothing is written but a scratch copy of the model.

Each stage imports its own libraries, so a design that is refused never waits for them.
"""

from dataclasses import replace
from functools import partial
from pathlib import Path

from strandbeest_parts.part import Family, Kind

from strandbeest.build.result import Build
from strandbeest.files.scratch import scratch_folder
from strandbeest.kit.assemble import check_kit
from strandbeest.kit.kit import Kit
from strandbeest.progress import Progress, silent
from strandbeest.results import json_bytes
from strandbeest.robot.walker.shoes import shoe_of


def make_build(kit: Kit, progress: Progress = silent) -> Build:
    design = kit.design
    shoe_of(design)  # now, so that a missing extra is named before any long work
    progress("Checking that it assembles", 0)
    margins = check_kit(kit)

    progress("Modelling the parts", 0)
    from strandbeest.kit.export import bom, cad_files, flat, plates, solids

    made = solids.make_solids(kit)
    items = bom.bill_of_materials(kit, {part: each.inertia for part, each in made.items()})

    progress("Exporting parts and plates", 0)
    files = cad_files.part_files(kit, made) | flat.flat_files(kit)
    files["assembly.step"] = cad_files.assembly_step(kit, made)
    files["fit-coupon.stl"] = cad_files.coupon_stl(design.hardware)
    files["prusaslicer.ini"] = plates.slicer_settings(design.file.print)
    files["bom.csv"] = bom.bom_csv(items)

    progress("Writing the robot model", 0)
    from strandbeest.robot.formats.writers import model_files
    from strandbeest.robot.walker.walker import solid_robot

    robot = solid_robot(kit, made)
    model = model_files(robot)
    files |= {f"model/{name}": data for name, data in model.items()}

    progress("Walking it", 0)
    from strandbeest.verdict.smoke import smoke_run

    with scratch_folder(model) as scratch:
        walking = partial(progress, "Walking it")
        smoke, rollout = smoke_run(design, robot, scratch / "robot.urdf", walking)
    files["smoke.json"] = json_bytes(smoke)
    build = Build(
        design=design,
        mass_g=round(bom.total_g(items), 3),
        printed_mass_g=round(bom.total_g(items, Kind.PRINTED), 3),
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


def part_file_names(kit: Kit, folder: Path) -> list[str]:
    """The files whose names depend on the kit. Any plate in `folder` might be one of them."""
    names = []
    for part in kit.quantities:
        names.append(f"model/meshes/{part.name}.obj")
        if part.kind is Kind.PRINTED:
            names += [f"parts/{part.name}.stl", f"parts/{part.name}.step"]
        if part.family is Family.LINK:
            names += [f"flat/{part.name}.dxf", f"flat/{part.name}.svg"]
    for plastic in {kit.plastic_of(part).name for part in kit.quantities}:
        for plate in folder.glob(f"plates/{plastic}-*.3mf"):
            if plate.stem.removeprefix(f"{plastic}-").isdigit():
                names.append(f"plates/{plate.name}")
    return names
