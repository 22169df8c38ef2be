"""A leg's links together.

The crank pin and the pivot rods are rigid, and every joint is tight but turns freely. In its plane
a leg is statically determinate. Out of it, links in different layers twist each other, and the
joints share those moments so that the least energy is stored.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg

from strandbeest.arrays import Floats
from strandbeest.linkage.solver import Motion

_IN_PLANE = np.array([1, 1, 0, 0, 0, 1])
"""Of a wrench: the forces along x and y, and the moment about z."""
_TRANSMITTED = 5
"""A joint passes on this much of a wrench: all but the moment about its pin."""


@dataclass(frozen=True, eq=False)
class Leg:
    """Wrenches are (angle, place, 6), each in its own link's frame. A place is a pin on a link."""

    motion: Motion
    heights: dict[str, float]
    """Of each link's mid-plane, along the pins."""
    flexibilities: dict[str, Floats]

    @cached_property
    def places(self) -> list[tuple[str, str]]:
        """Each as a link's name and a pin's."""
        places = []
        for link, pins in self.motion.linkage.links.items():
            places += [(link, pin) for pin in pins]
        return places

    @cached_property
    def directions(self) -> np.ndarray:
        """(angle, place): where its link's x axis points."""
        directions = []
        for link, _ in self.places:
            _, direction = self.motion.pose(link)
            directions.append(direction)
        return np.stack(directions, axis=1)

    def on(self, link: str) -> slice:
        """The places on that link."""
        own = [index for index, (name, _) in enumerate(self.places) if name == link]
        return slice(own[0], own[-1] + 1)

    def foot_place(self, foot: str) -> int:
        link = self.motion.linkage.link_of(foot)
        return self.places.index((link, foot))

    def in_links(self, wrenches: Floats) -> Floats:
        """From the leg's axes."""
        return np.einsum("apji,apj->api", self._turns, wrenches)

    def carried(self, applied: Floats, measured: Floats | None = None) -> Floats:
        """`applied`, and the joints' wrenches that balance it.

        Pin forces `measured` in a walk are kept in the plane. Each link's inertia takes up what
        they leave over.
        """
        loads = applied
        if measured is not None:
            left_over = (applied + measured) * _IN_PLANE
            loads = applied - left_over
        reactions = self._reactions @ loads.reshape(len(applied), -1, 1)
        return applied + reactions.reshape(applied.shape)

    def work(self, wrenches: Floats, other: Floats) -> Floats:
        """That one set of wrenches does through the bending that the other causes."""
        bending = wrenches.reshape(len(wrenches), -1) @ self._flexibility
        work = bending * other.reshape(len(other), -1)
        return work.sum(axis=1)

    @cached_property
    def joint_wrenches(self) -> Floats:
        """(angle, 6 × place, k): a basis of all that the joints can transmit."""
        link_from_leg = self._turns.swapaxes(2, 3)
        columns = []
        for link, pin in self.places:
            first = self.motion.linkage.bodies_with(pin)[0]
            if first != link:
                columns.append(link_from_leg @ self._across_joint(pin, link=link, other=first))
        basis = np.concatenate(columns, axis=3)
        return basis.reshape(len(basis), 6 * len(self.places), -1)

    def _across_joint(self, pin: str, *, link: str, other: str) -> Floats:
        """(angle, place, 6, 5) in the leg's axes: unit wrenches on `link`, and their reactions."""
        shape = (len(self.motion.angles), len(self.places), 6, _TRANSMITTED)
        wrenches = np.zeros(shape)
        wrenches[:, self.places.index((link, pin))] = np.eye(6, _TRANSMITTED)
        if other in self.motion.linkage.links:
            rise = self.heights[link] - self.heights[other]
            reactions = -_shift(np.array([0, 0, rise]))
            wrenches[:, self.places.index((other, pin))] = reactions[:, :_TRANSMITTED]
        return wrenches

    @cached_property
    def _turns(self) -> Floats:
        """(angle, place, 6, 6): leg from link."""
        cos = self.directions.real[..., None, None]
        sin = self.directions.imag[..., None, None]
        flat = _on_force_and_moment(np.diag([1.0, 1, 0]))
        across = _on_force_and_moment(np.cross(np.eye(3), (0, 0, 1)))
        axial = _on_force_and_moment(np.diag([0, 0, 1.0]))
        return cos * flat + sin * across + axial

    @cached_property
    def _flexibility(self) -> Floats:
        return linalg.block_diag(*self.flexibilities.values())

    def _totals(self) -> Floats:
        """(6 × link, 6 × place): from the wrenches at its pins to the sum on each link."""
        blocks = []
        for link in self.motion.linkage.links:
            pins = self.motion.shape(link).values()
            arms = [np.array([at.real, at.imag, 0]) for at in pins]
            blocks.append(np.hstack([_shift(arm) for arm in arms]))
        return linalg.block_diag(*blocks)

    @cached_property
    def _reactions(self) -> Floats:
        """From applied wrenches to the joints', which balance each link with the least energy."""
        joints = self.joint_wrenches
        angle_count, _, joint_count = joints.shape
        totals = self._totals()
        balance = totals @ joints
        bending = joints.swapaxes(1, 2) @ self._flexibility
        nothing = np.zeros((angle_count, len(totals), len(totals)))
        equations = np.block(
            [
                [bending @ joints, balance.swapaxes(1, 2)],
                [balance, nothing],
            ]
        )
        totals_by_angle = np.broadcast_to(totals, (angle_count, *totals.shape))
        wanted = np.concatenate([bending, totals_by_angle], axis=1)
        solution = np.linalg.solve(equations, wanted)
        # The rows after the joints' are Lagrange multipliers.
        return -joints @ solution[:, :joint_count]


def _on_force_and_moment(matrix: Floats) -> Floats:
    """From 3 × 3 to 6 × 6."""
    return np.kron(np.eye(2), matrix)


def _shift(arm: Floats) -> Floats:
    """From a wrench at the end of `arm` to the same at its start."""
    same = np.eye(3)
    moment_of_force = np.cross(same, arm)
    return np.block(
        [
            [same, np.zeros((3, 3))],
            [moment_of_force, same],
        ]
    )
