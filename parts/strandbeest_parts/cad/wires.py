"""An outline as a CadQuery face."""

import cadquery as cq
import shapely

from strandbeest_parts.arcs import TOLERANCE, Circle, curves


def face(outline: shapely.Polygon, z: float, tolerance: float = TOLERANCE) -> cq.Face:
    outline = shapely.orient_polygons(outline)
    inner = [_wire(ring, z, tolerance) for ring in outline.interiors]
    return cq.Face.makeFromWires(_wire(outline.exterior, z, tolerance), inner)


def _wire(ring: shapely.LinearRing, z: float, tolerance: float) -> cq.Wire:
    def raised(point: complex) -> cq.Vector:
        return cq.Vector(point.real, point.imag, z)

    found = curves(ring, tolerance)
    if isinstance(found, Circle):
        return cq.Wire.makeCircle(found.radius, raised(found.centre), (0, 0, 1))
    return cq.Wire.assembleEdges(
        cq.Edge.makeLine(raised(edge.start), raised(edge.end))
        if edge.middle is None
        else cq.Edge.makeThreePointArc(raised(edge.start), raised(edge.middle), raised(edge.end))
        for edge in found
    )
