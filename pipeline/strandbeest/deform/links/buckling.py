"""By how much a load could grow before a link, or the whole leg, buckles. Each link may take a few dozen shapes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from strandbeest.arrays import Floats
from strandbeest.deform.links.link import PrintedLink
from strandbeest.fem import laws

MOST_FACTOR = 1e6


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
        count, elements = len(link.pins), link.elements
        bent = np.hstack([link.responses[0][:, : 6 * count], link.responses[1]])
        bent /= np.linalg.norm(bent, axis=0)
        energies, mixes = np.linalg.eigh(bent.T @ (link.stiffness @ bent))
        distinct = energies > 1e-9 * energies.max()
        shapes = np.hstack(
            [link.rigid_motions, bent @ (mixes[:, distinct] / np.sqrt(energies[distinct]))]
        )
        slopes = elements.gradient(shapes.reshape(elements.count, -1))[..., :2]
        slopes = np.ascontiguousarray(np.moveaxis(slopes, -1, 0)).reshape(2, -1, shapes.shape[1])
        stiffening = np.zeros((count, 2, shapes.shape[1], shapes.shape[1]))
        for pin, axis in np.ndindex(count, 2):
            stress = laws.small_strain_stress(
                link.material,
                elements.gradient(link.responses[0][:, 6 * pin + axis].reshape(-1, 3)),
            )
            stress *= (elements.weights * link.firmness[:, None])[..., None, None]
            for i, j in np.ndindex(2, 2):
                stiffening[pin, axis] += (
                    slopes[i].T * np.repeat(stress[..., i, j].ravel(), 3)
                ) @ slopes[j]
        return cls(
            link.pins,
            np.diag([0.0] * 6 + [1.0] * distinct.sum()),
            link.wrench_loads.T @ shapes,
            stiffening,
        )

    def stiffened(self, wrenches: Floats) -> Floats:
        return np.tensordot(wrenches[..., :2], self.stiffening, 2)


def link_factor(shapes: Shapes, wrenches: Floats) -> float:
    """As a strut: its pins stay in its plane and keep it from rolling, but are free to tilt along it."""
    motions = shapes.at_pins.reshape(len(shapes.pins), 6, -1)
    held = [motions[0, :2], motions[1, 1:2], motions[:, 2], motions[:, 3]]
    return _factor(shapes.stiffness, shapes.stiffened(wrenches), np.vstack(held))


def leg_factor(links: Sequence[Shapes], wrenches: Floats, supports: Floats) -> float:
    """In one case, as a frame that may fold over sideways. `supports` are the wrenches that can hold it."""
    ends = np.cumsum([len(each.pins) for each in links])[:-1]
    stiffened = linalg.block_diag(
        *(each.stiffened(own) for each, own in zip(links, np.split(wrenches, ends), strict=True))
    )
    held = supports.T @ linalg.block_diag(*(each.at_pins for each in links))
    return _factor(linalg.block_diag(*(each.stiffness for each in links)), stiffened, held)


def _factor(stiffness: Floats, stiffened: Floats, held: Floats) -> float:
    free = linalg.null_space(held)
    free = free @ np.linalg.inv(linalg.cholesky(free.T @ stiffness @ free))
    return float(1 / max(np.linalg.eigvalsh(-free.T @ stiffened @ free).max(), 1 / MOST_FACTOR))
