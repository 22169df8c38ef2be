"""The kit as files to print and to open in CAD. The same kit always gives the same bytes."""

import re
import tempfile
from collections.abc import Mapping
from itertools import count
from pathlib import Path

import trimesh
from strandbeest_parts.coupon import fit_coupon
from strandbeest_parts.part import Part
from strandbeest_parts.sizes import Hardware

from strandbeest.cad import cq, solid
from strandbeest.kit.checks.bed import bed_fit
from strandbeest.kit.export.plates import pack, plate_3mf
from strandbeest.kit.export.solids import Made, mesh_of
from strandbeest.kit.kit import Kit


def part_files(kit: Kit, made: Mapping[Part, Made]) -> dict[str, bytes]:
    """Each printed part on its own, and all their copies as plates."""
    files, meshes = {}, {}
    for part, each in made.items():
        if each.to_print is not None:
            turn = bed_fit(part, kit.design.file.print.bed)[0]
            to_print, exact = (
                shape.rotate((0, 0, 0), (0, 0, 1), turn) for shape in (each.to_print, each.solid)
            )
            meshes[part] = _mesh_to_print(to_print, part.name)
            files[f"parts/{part.name}.stl"] = meshes[part].export(file_type="stl")
            files[f"parts/{part.name}.step"] = _step(cq.Assembly(exact, name=part.name))
    plates = pack(kit, meshes)
    return files | {
        f"plates/{name}.3mf": plate_3mf(name, copies, meshes, kit.design.file.print)
        for name, copies in plates.items()
    }


def coupon_stl(sizes: Hardware) -> bytes:
    """Its holes are not compensated, since it measures what they need."""
    return _mesh_to_print(solid(fit_coupon(sizes)), "the fit coupon").export(file_type="stl")


def _mesh_to_print(shape: cq.Solid, name: str) -> trimesh.Trimesh:
    return mesh_of(shape, name, 0.01, 0.3)


def assembly_step(kit: Kit, made: Mapping[Part, Made]) -> bytes:
    """The whole walker at its starting pose: x forward, y left, z up. Copies of a part share one solid."""
    assembly = cq.Assembly(name="strandbeest", loc=cq.Location((0, 0, 0), (1, 0, 0), 90))
    for piece, transform in kit.transforms().items():
        x, _, z, origin = (tuple(column) for column in transform[:3].T)
        assembly.add(
            made[piece.part].solid, name=kit.names[piece], loc=cq.Location(cq.Plane(origin, x, z))
        )
    # CadQuery names each product for its first copy.
    part_of = {name: piece.part.name for piece, name in kit.names.items()}

    def product(found: re.Match[bytes]) -> bytes:
        name = found[1].decode()
        return "PRODUCT('{0}','{0}'".format(part_of.get(name, name)).encode()

    return re.sub(rb"\bPRODUCT\('([^']*)', ?'\1'", product, _step(assembly))


def _step(assembly: cq.Assembly) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "part.step"
        assembly.export(str(path), "STEP", write_pcurves=False)
        text = path.read_text(encoding="utf-8") if path.exists() else ""
    if not text.rstrip().endswith("END-ISO-10303-21;"):
        raise OSError(f"CadQuery could not write {assembly.name} as STEP into {folder}")
    # The writer stamps the time, and names things from counters that last as long as the process.
    text = re.sub(r"\n +", "", text)  # where it wraps lines depends on those counters too
    text = re.sub(r"'\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d'", "'2000-01-01T00:00:00'", text, count=1)
    text = re.sub(r"'Open CASCADE STEP translator [\d. ]+'", f"'{assembly.name}'", text)
    numbers = count(1)
    return re.sub(
        r"(?<=NEXT_ASSEMBLY_USAGE_OCCURRENCE\(')\d+", lambda _: str(next(numbers)), text
    ).encode()
