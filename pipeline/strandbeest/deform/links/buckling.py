"""The shapes in which a meshed link may buckle."""

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.deform.links.link import PrintedLink
from strandbeest.fem import laws
from strandbeest.strength.buckling import Shapes, of_unit_stiffness


def shapes_of(link: PrintedLink) -> Shapes:
    bent = np.hstack([link.wrench_responses, link.responses.to_waves])
    shapes = np.hstack([link.rigid_motions, of_unit_stiffness(bent, link.stiffness)])
    return Shapes(at_pins=link.wrench_loads.T @ shapes, stiffening=_stiffening(link, shapes))


def _stiffening(link: PrintedLink, shapes: Floats) -> Floats:
    elements = link.elements
    pin_count = len(link.pins)
    shape_count = shapes.shape[1]
    volumes = elements.weights * link.firmness[:, None]

    # Along x and y, as (axis, cell × point × component, shape).
    slopes = elements.gradient(shapes.reshape(elements.count, -1))
    slopes = np.moveaxis(slopes[..., :2], -1, 0)
    slopes = np.ascontiguousarray(slopes).reshape(2, -1, shape_count)

    stiffening = np.zeros((pin_count, 2, shape_count, shape_count))
    for pin, axis in np.ndindex(pin_count, 2):
        moved = link.wrench_responses[:, 6 * pin + axis]
        gradient = elements.gradient(moved.reshape(-1, 3))
        stress = laws.small_strain_stress(link.material, gradient)
        stress *= volumes[..., None, None]
        for i, j in np.ndindex(2, 2):
            by_component = np.repeat(stress[..., i, j].ravel(), 3)
            stiffening[pin, axis] += (slopes[i].T * by_component) @ slopes[j]
    return stiffening
