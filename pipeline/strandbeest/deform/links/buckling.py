"""By how much a load could grow before a link, or the whole leg, buckles.

Each link may take a few dozen shapes.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from strandbeest.arrays import Floats
from strandbeest.deform.links.link import PrintedLink
from strandbeest.fem import laws

MOST_FACTOR = 1e6
"""What a load that could never buckle it is given."""
_DISTINCT_SHARE = 1e-9
"""Of the largest energy. A mix of shapes with less only repeats the others."""


@dataclass(frozen=True, eq=False)
class Shapes:
    """A link's rigid motions and bent shapes."""

    pins: Floats
    stiffness: Floats
    at_pins: Floats
    """(6 × pin, shape): how each pin shifts and turns."""
    stiffening: Floats
    """(pin, 2, shape, shape): the stiffness that a unit force in the link's plane adds."""

    @classmethod
    def of(cls, link: PrintedLink) -> "Shapes":
        bent = _bent_shapes(link)
        shapes = np.hstack([link.rigid_motions, bent])
        energies = np.concatenate([np.zeros(6), np.ones(bent.shape[1])])
        return cls(
            pins=link.pins,
            stiffness=np.diag(energies),
            at_pins=link.wrench_loads.T @ shapes,
            stiffening=_stiffening(link, shapes),
        )

    def stiffened(self, wrenches: Floats) -> Floats:
        forces_in_plane = wrenches[..., :2]
        return np.tensordot(forces_in_plane, self.stiffening, axes=2)


def _bent_shapes(link: PrintedLink) -> Floats:
    """(unknown, shape), mixed and scaled so that their stiffness matrix is the identity."""
    bent = np.hstack([link.wrench_responses, link.responses.to_waves])
    bent /= np.linalg.norm(bent, axis=0)
    energies, mixes = np.linalg.eigh(bent.T @ (link.stiffness @ bent))
    is_distinct = energies > _DISTINCT_SHARE * energies.max()
    unit_mixes = mixes[:, is_distinct] / np.sqrt(energies[is_distinct])
    return bent @ unit_mixes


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


def link_factor(shapes: Shapes, wrenches: Floats) -> float:
    """As a strut: its pins stay in its plane and keep it from rolling, but may tilt along it."""
    motions = shapes.at_pins.reshape(len(shapes.pins), 6, -1)
    first_in_plane = motions[0, :2]
    second_across = motions[1, 1:2]
    out_of_plane = motions[:, 2]
    rolling = motions[:, 3]
    return _factor(
        stiffness=shapes.stiffness,
        stiffened=shapes.stiffened(wrenches),
        held=np.vstack([first_in_plane, second_across, out_of_plane, rolling]),
    )


def leg_factor(links: Sequence[Shapes], wrenches: Floats, supports: Floats) -> float:
    """In one case, as a frame that may fold over sideways.

    `supports` are the wrenches that can hold it.
    """
    ends = np.cumsum([len(link.pins) for link in links])
    by_link = np.split(wrenches, ends[:-1])
    stiffened = [link.stiffened(own) for link, own in zip(links, by_link, strict=True)]
    stiffnesses = [link.stiffness for link in links]
    at_pins = [link.at_pins for link in links]
    return _factor(
        stiffness=linalg.block_diag(*stiffnesses),
        stiffened=linalg.block_diag(*stiffened),
        held=supports.T @ linalg.block_diag(*at_pins),
    )


def _factor(*, stiffness: Floats, stiffened: Floats, held: Floats) -> float:
    """The least multiple of `stiffened` that cancels `stiffness` in a shape that is not `held`."""
    free = linalg.null_space(held)
    root = linalg.cholesky(free.T @ stiffness @ free)
    of_unit_stiffness = free @ np.linalg.inv(root)
    softening = -of_unit_stiffness.T @ stiffened @ of_unit_stiffness
    worst = np.linalg.eigvalsh(softening).max()
    return float(1 / max(worst, 1 / MOST_FACTOR))
