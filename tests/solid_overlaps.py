"""Collisions found the slow way: Boolean intersections of the parts' real solids."""

import numpy as np
from manifold3d import Manifold, Mesh
from strandbeest.kit.export.solids import mesh_of
from strandbeest_parts.cad.solid import solid


def solid_overlaps(kit, angle_pairs):
    """The pairs of names that share over 0.01 mm³ at any of the (left, right) crank angles."""
    shapes = {}
    for part in kit.quantities:
        mesh = mesh_of(solid(part), part.name, 0.01, 0.3)
        shapes[part] = Manifold(
            Mesh(mesh.vertices.astype(np.float32), mesh.faces.astype(np.uint32))
        )
        assert shapes[part].volume() > 0
    volumes, found = {}, set()
    for left, right in angle_pairs:
        transforms = kit.transforms(left, right)
        placed = [shapes[piece.part].transform(transforms[piece][:3]) for piece in kit.pieces]
        boxes = np.array([shape.bounding_box() for shape in placed])
        reach = (boxes[:, None, :3] < boxes[None, :, 3:] - 1e-3).all(axis=2)
        for i, j in np.argwhere(np.triu(reach & reach.T, 1)):
            first, second = kit.pieces[i], kit.pieces[j]
            relative = np.round(np.linalg.solve(transforms[first], transforms[second]), 4) + 0.0
            key = (first.part, second.part, relative.tobytes())
            if key not in volumes:
                volumes[key] = (placed[i] ^ placed[j]).volume()
            if volumes[key] > 0.01:
                found.add(frozenset((kit.names[first], kit.names[second])))
    return found
