"""The links as DXF and SVG, for a laser or a router. Paths lie half a kerf out in the waste."""

import io
import math
from collections.abc import Iterator
from contextlib import contextmanager

import ezdxf
import shapely
from strandbeest_parts.arcs import Circle, Edge, curves
from strandbeest_parts.family import Family
from strandbeest_parts.outline import grown, moved
from strandbeest_parts.part import Part
from strandbeest_templates import environment

from strandbeest.kit.kit import Kit

_MARGIN_MM = 1.0
"""Between a link and the edge of its drawing."""


def flat_files(kit: Kit) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for part, quantity in kit.quantities.items():
        if part.family is Family.LINK:
            files |= _link_files(part, quantity=quantity, kerf=kit.design.file.cut.kerf)
    return files


def _link_files(part: Part, quantity: int, kerf: float) -> dict[str, bytes]:
    outline = grown(part.profile, kerf / 2)
    left, bottom, right, top = outline.bounds
    outline = moved(outline, to=complex(_MARGIN_MM - left, _MARGIN_MM - bottom))
    # Holes are cut first, while the part is held.
    holes_first = shapely.get_rings(outline)[::-1]
    rings = [curves(ring) for ring in holes_first]
    circles = [ring for ring in rings if isinstance(ring, Circle)]
    loops = [ring for ring in rings if not isinstance(ring, Circle)]
    template = environment().get_template("print/flat.svg.j2")
    svg = template.render(
        title=f"{part.name}: cut {quantity} from {part.height:g} mm sheet, kerf {kerf:g} mm",
        width=math.ceil(right - left + 2 * _MARGIN_MM),
        height=math.ceil(top - bottom + 2 * _MARGIN_MM),
        circles=circles,
        paths=map(_svg_path, loops),
    )
    return {
        f"flat/{part.name}.dxf": _dxf(circles, loops),
        f"flat/{part.name}.svg": svg.encode(),
    }


@contextmanager
def _fixed_metadata() -> Iterator[None]:
    """No time and no random ids, so that builds repeat."""
    usual = ezdxf.options.write_fixed_meta_data_for_testing
    ezdxf.options.write_fixed_meta_data_for_testing = True
    try:
        yield
    finally:
        ezdxf.options.write_fixed_meta_data_for_testing = usual


def _dxf(circles: list[Circle], loops: list[list[Edge]]) -> bytes:
    text = io.StringIO()
    with _fixed_metadata():
        drawing = ezdxf.new("R2010", units=ezdxf.units.MM)
        space = drawing.modelspace()
        for circle in circles:
            centre = (circle.centre.real, circle.centre.imag)
            space.add_circle(centre, circle.radius)
        for edges in loops:
            space.add_lwpolyline(map(_dxf_corner, edges), format="xyb", close=True)
        # Left to itself, ezdxf declares these in a set's order.
        for kind in sorted(drawing.entitydb.dxf_types_in_use()):
            drawing.classes.add_class(kind)
        drawing.write(text)
    return text.getvalue().encode()


def _dxf_corner(edge: Edge) -> tuple[float, float, float]:
    bulge = math.tan(edge.sweep / 4)
    return edge.start.real, edge.start.imag, bulge


def _svg_path(edges: list[Edge]) -> str:
    steps = [f"M{_svg_point(edges[0].start)}"]
    for edge in edges:
        end = _svg_point(edge.end)
        if edge.sweep:
            half_chord = (edge.end - edge.start) / 2
            radius = abs(half_chord / math.sin(edge.sweep / 2))
            is_large = abs(edge.sweep) > math.pi
            is_positive = edge.sweep > 0
            steps.append(f"A{radius:.6f} {radius:.6f} 0 {is_large:d} {is_positive:d} {end}")
        else:
            steps.append(f"L{end}")
    return " ".join([*steps, "Z"])


def _svg_point(point: complex) -> str:
    return f"{point.real:.4f} {point.imag:.4f}"
