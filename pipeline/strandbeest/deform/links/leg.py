"""A leg's links together. The crank pin and the pivot rods are rigid, and every joint is tight but turns freely.

In its plane a leg is statically determinate. Out of it, links in different layers twist each other, and the joints
share those moments so that the least energy is stored.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg

from strandbeest.arrays import Floats
from strandbeest.linkage.solver import Motion

_IN_PLANE = np.array([1, 1, 0, 0, 0, 1])


@dataclass(frozen=True, eq=False)
class Leg:
    """Wrenches are (angle, place, 6), each in its own link's frame. A place is a pin on a link."""

    motion: Motion
    heights: dict[str, float]
    """Of each link's mid-plane, along the pins."""
    flexibilities: dict[str, Floats]

    @cached_property
    def places(self) -> list[tuple[str, str]]:
        return [(link, pin) for link, pins in self.motion.linkage.links.items() for pin in pins]

    @cached_property
    def directions(self) -> np.ndarray:
        """(angle, place): where its link's x axis points."""
        return np.stack([self.motion.pose(link)[1] for link, _ in self.places], axis=1)

    def on(self, link: str) -> slice:
        own = [index for index, (name, _) in enumerate(self.places) if name == link]
        return slice(own[0], own[-1] + 1)

    def foot_place(self, foot: str) -> int:
        return self.places.index((self.motion.linkage.link_of(foot), foot))

    def in_links(self, wrenches: Floats) -> Floats:
        """From the leg's axes."""
        return np.einsum("apji,apj->api", self._turns, wrenches)

    def carried(self, applied: Floats, measured: Floats | None = None) -> Floats:
        """`applied`, and the joints' wrenches that balance it.

        Pin forces `measured` in a walk are kept in the plane. Each link's inertia takes up what they leave over.
        """
        left_over = 0 if measured is None else (applied + measured) * _IN_PLANE
        loads = (applied - left_over).reshape(len(applied), -1, 1)
        return applied + (self._reactions @ loads).reshape(applied.shape)

    def work(self, wrenches: Floats, other: Floats) -> Floats:
        """That one set of wrenches does through the bending that the other causes."""
        return (
            (wrenches.reshape(len(wrenches), -1) @ self._flexibility)
            * other.reshape(len(other), -1)
        ).sum(axis=1)

    @cached_property
    def joint_wrenches(self) -> Floats:
        """(angle, 6 × place, k): a basis of all that the joints can transmit."""
        linkage, count, columns = self.motion.linkage, len(self.motion.angles), []
        for index, (link, pin) in enumerate(self.places):
            first = linkage.bodies_with(pin)[0]
            if first != link:
                column = np.zeros((count, len(self.places), 6, 5))
                column[:, index] = np.eye(6, 5)
                if first in linkage.links:
                    arm = np.array([0, 0, self.heights[link] - self.heights[first]])
                    column[:, self.places.index((first, pin))] = -_shift(arm)[:, :5]
                columns.append(self._turns.swapaxes(2, 3) @ column)
        return np.concatenate(columns, axis=3).reshape(count, 6 * len(self.places), -1)

    @cached_property
    def _turns(self) -> Floats:
        """(angle, place, 6, 6): leg from link."""
        cos, sin = self.directions.real[..., None, None], self.directions.imag[..., None, None]
        parts = np.diag([1.0, 1, 0]), np.cross(np.eye(3), (0, 0, 1)), np.diag([0, 0, 1.0])
        flat, across, axial = (np.kron(np.eye(2), each) for each in parts)
        return cos * flat + sin * across + axial

    @cached_property
    def _flexibility(self) -> Floats:
        return linalg.block_diag(*self.flexibilities.values())

    @cached_property
    def _reactions(self) -> Floats:
        joints, shapes = self.joint_wrenches, map(self.motion.shape, self.motion.linkage.links)
        totals = linalg.block_diag(
            *(
                np.hstack([_shift(np.array([at.real, at.imag, 0])) for at in shape.values()])
                for shape in shapes
            )
        )
        balance, bending = totals @ joints, joints.swapaxes(1, 2) @ self._flexibility
        nothing = np.zeros((len(joints), len(totals), len(totals)))
        equations = np.block([[bending @ joints, balance.swapaxes(1, 2)], [balance, nothing]])
        wanted = np.concatenate(
            [bending, np.broadcast_to(totals, (len(joints), *totals.shape))], axis=1
        )
        return -joints @ np.linalg.solve(equations, wanted)[:, : joints.shape[2]]


def _shift(arm: Floats) -> Floats:
    """From a wrench at the end of `arm` to the same at its start."""
    return np.block([[np.eye(3), np.zeros((3, 3))], [np.cross(np.eye(3), arm), np.eye(3)]])
