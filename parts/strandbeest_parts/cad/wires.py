"""An outline as a CadQuery face."""

import cadquery as cq
import shapely

from strandbeest_parts.arcs import TOLERANCE, Circle, Edge, curves


def face(outline: shapely.Polygon, z: float, tolerance: float = TOLERANCE) -> cq.Face:
    outline = shapely.orient_polygons(outline)
    inner = [_wire(ring, z, tolerance) for ring in outline.interiors]
    outer = _wire(outline.exterior, z, tolerance)
    return cq.Face.makeFromWires(outer, inner)


def _wire(ring: shapely.LinearRing, z: float, tolerance: float) -> cq.Wire:
    found = curves(ring, tolerance)
    if isinstance(found, Circle):
        centre = _vector(found.centre, z)
        return cq.Wire.makeCircle(found.radius, center=centre, normal=(0, 0, 1))
    return cq.Wire.assembleEdges(_edge(edge, z) for edge in found)


def _edge(edge: Edge, z: float) -> cq.Edge:
    start = _vector(edge.start, z)
    end = _vector(edge.end, z)
    if edge.middle is None:
        return cq.Edge.makeLine(start, end)
    middle = _vector(edge.middle, z)
    return cq.Edge.makeThreePointArc(start, middle, end)


def _vector(point: complex, z: float) -> cq.Vector:
    return cq.Vector(point.real, point.imag, z)
