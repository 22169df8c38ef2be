"""Every printed copy, packed on the user's bed and written as 3MF."""

import io
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import trimesh
from strandbeest_parts.part import Part
from strandbeest_templates import environment
from trimesh.path.packing import rectangles_single

from strandbeest.design.schema import Printing
from strandbeest.kit.kit import Kit

GAP_MM = 3.0
EDGE_MM = 8.0
"""Room for a skirt and the bed's clips. A part too large to leave it gets a plate of its own."""


@dataclass(frozen=True)
class Copy:
    part: Part
    bed_from_part: np.ndarray


def pack(kit: Kit, meshes: Mapping[Part, trimesh.Trimesh]) -> dict[str, list[Copy]]:
    """Plates by name, such as pla-1. `meshes` lie as they print."""
    by_material: dict[str, list[Part]] = {}
    for part in meshes:
        by_material.setdefault(kit.plastic_of(part).name, []).extend([part] * kit.quantities[part])
    return {
        f"{material}-{number}": plate
        for material, parts in by_material.items()
        for number, plate in enumerate(
            _plates(parts, meshes, np.array(kit.design.file.print.bed)), 1
        )
    }


def _plates(
    parts: list[Part], meshes: Mapping[Part, trimesh.Trimesh], bed: np.ndarray
) -> Iterator[list[Copy]]:
    while parts:
        sizes = np.array([meshes[part].extents[:2] for part in parts]) + GAP_MM
        room = bed - 2 * EDGE_MM + GAP_MM
        boxes, taken = rectangles_single(sizes, room)
        if not taken.any():
            boxes, taken = np.array([[(0, 0), sizes[0]]]), np.arange(len(parts)) == 0
        centres = boxes.mean(axis=1) + (bed - boxes[:, 0].min(axis=0) - boxes[:, 1].max(axis=0)) / 2
        plate = []
        for index, box, centre in zip(np.flatnonzero(taken), boxes, centres, strict=True):
            transform = np.eye(4)
            if not np.allclose(box[1] - box[0], sizes[index]):
                transform[:2, :2] = [[0, -1], [1, 0]]
            transform[:2, 3] = (
                centre - transform[:2, :2] @ meshes[parts[index]].bounds.mean(axis=0)[:2]
            )
            plate.append(Copy(parts[index], transform))
        yield plate
        parts = [part for part, placed in zip(parts, taken, strict=True) if not placed]


def plate_3mf(
    name: str, copies: list[Copy], meshes: Mapping[Part, trimesh.Trimesh], printing: Printing
) -> bytes:
    """One object for each part, and a build item for each copy."""
    numbers = {
        part: number for number, part in enumerate(dict.fromkeys(copy.part for copy in copies), 1)
    }
    values = {
        "name": name,
        "settings": _settings(printing),
        "objects": [
            (
                number,
                part.name,
                np.round(meshes[part].vertices, 5).tolist(),
                meshes[part].faces.tolist(),
            )
            for part, number in numbers.items()
        ],
        "items": [
            (numbers[copy.part], np.round(copy.bed_from_part[:3].T, 4).ravel().tolist())
            for copy in copies
        ],
    }
    members = {
        "[Content_Types].xml": "types",
        "_rels/.rels": "relationships",
        "3D/3dmodel.model": "model",
        "Metadata/Slic3r_PE_model.config": "settings",
    }
    with zipfile.ZipFile(data := io.BytesIO(), "w") as package:
        for member, template in members.items():
            text = environment().get_template(f"print/3mf-{template}.xml.j2").render(values)
            package.writestr(
                zipfile.ZipInfo(member), text, zipfile.ZIP_DEFLATED
            )  # with no date, so builds repeat
    return data.getvalue()


def slicer_settings(printing: Printing) -> bytes:
    return (
        environment()
        .get_template("print/prusaslicer.ini.j2")
        .render(settings=_settings(printing))
        .encode()
    )


def _settings(printing: Printing) -> dict[str, object]:
    """In PrusaSlicer's words. None of them belongs to the printer or the filament."""
    return {
        "layer_height": printing.layer_height,
        "perimeters": printing.perimeters,
        "top_solid_layers": printing.solid_layers,
        "bottom_solid_layers": printing.solid_layers,
        "fill_density": f"{100 * printing.infill:g}%",
        "fill_pattern": "rectilinear" if printing.infill == 1 else "stars",
        "support_material": 0,
    }
