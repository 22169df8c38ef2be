"""The links as DXF and SVG, for a laser or a router. Paths lie half a kerf out in the waste."""

import io
import math

import ezdxf
import shapely
from strandbeest_parts.arcs import Circle, Edge, curves
from strandbeest_parts.outline import grown, moved
from strandbeest_parts.part import Family
from strandbeest_templates import environment

from strandbeest.kit.kit import Kit

_MARGIN_MM = 1.0


def flat_files(kit: Kit) -> dict[str, bytes]:
    files, kerf = {}, kit.design.file.cut.kerf
    for part in (part for part in kit.quantities if part.family is Family.LINK):
        outline = grown(part.profile, kerf / 2)
        left, bottom, right, top = outline.bounds
        outline = moved(outline, complex(_MARGIN_MM - left, _MARGIN_MM - bottom))
        rings = [
            curves(ring) for ring in shapely.get_rings(outline)[::-1]
        ]  # holes first, while the part is held
        circles = [ring for ring in rings if isinstance(ring, Circle)]
        loops = [ring for ring in rings if not isinstance(ring, Circle)]
        files[f"flat/{part.name}.dxf"] = _dxf(circles, loops)
        svg = (
            environment()
            .get_template("print/flat.svg.j2")
            .render(
                title=f"{part.name}: cut {kit.quantities[part]} from {part.height:g} mm sheet, kerf {kerf:g} mm",
                width=math.ceil(right - left + 2 * _MARGIN_MM),
                height=math.ceil(top - bottom + 2 * _MARGIN_MM),
                circles=circles,
                paths=map(_path, loops),
            )
        )
        files[f"flat/{part.name}.svg"] = svg.encode()
    return files


def _dxf(circles: list[Circle], loops: list[list[Edge]]) -> bytes:
    usual = ezdxf.options.write_fixed_meta_data_for_testing
    ezdxf.options.write_fixed_meta_data_for_testing = (
        True  # no time and no random ids, so builds repeat
    )
    try:
        drawing = ezdxf.new("R2010", units=ezdxf.units.MM)
        for circle in circles:
            drawing.modelspace().add_circle((circle.centre.real, circle.centre.imag), circle.radius)
        for edges in loops:
            corners = [
                (edge.start.real, edge.start.imag, math.tan(edge.sweep / 4)) for edge in edges
            ]
            drawing.modelspace().add_lwpolyline(corners, format="xyb", close=True)
        for kind in sorted(
            drawing.entitydb.dxf_types_in_use()
        ):  # or they are declared in a set's order
            drawing.classes.add_class(kind)
        drawing.write(text := io.StringIO())
    finally:
        ezdxf.options.write_fixed_meta_data_for_testing = usual
    return text.getvalue().encode()


def _path(edges: list[Edge]) -> str:
    steps = [f"M{edges[0].start.real:.4f} {edges[0].start.imag:.4f}"]
    for edge in edges:
        end = f"{edge.end.real:.4f} {edge.end.imag:.4f}"
        if edge.sweep:
            radius = abs((edge.end - edge.start) / 2 / math.sin(edge.sweep / 2))
            steps.append(
                f"A{radius:.6f} {radius:.6f} 0 {abs(edge.sweep) > math.pi:d} {edge.sweep > 0:d} {end}"
            )
        else:
            steps.append(f"L{end}")
    return " ".join([*steps, "Z"])
