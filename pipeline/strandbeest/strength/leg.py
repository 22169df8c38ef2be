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
from strandbeest.kit.kit import Kit
from strandbeest.kit.plan.stack import Spacing
from strandbeest.linkage.solver import Motion, whole_turn
from strandbeest.strength.rigid import into_axes, shift

ANGLES = 360
"""Of the crank, in a turn."""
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

    @classmethod
    def of(cls, kit: Kit, flexibilities: dict[str, Floats]) -> "Leg":
        spacing = Spacing(kit.design)
        layers = kit.plan.layering.layers
        return cls(
            motion=kit.design.motion(whole_turn(ANGLES)),
            heights={name: spacing.bottom(layer) for name, layer in layers.items()},
            flexibilities=flexibilities,
        )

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
        vectors = wrenches.reshape(*wrenches.shape[:-1], 2, 3)
        turned = (vectors[..., 0] + 1j * vectors[..., 1]) / self.directions[..., None]
        in_links = np.stack([turned.real, turned.imag, vectors[..., 2]], axis=-1)
        return in_links.reshape(wrenches.shape)

    def carried(self, applied: Floats, measured: Floats | None = None) -> Floats:
        """`applied`, and the joints' wrenches that balance it. It may hold several turns in a row.

        Pin forces `measured` in a walk are kept in the plane. Each link's inertia takes up what
        they leave over.
        """
        loads = applied
        if measured is not None:
            left_over = (applied + measured) * _IN_PLANE
            loads = applied - left_over
        by_turn = loads.reshape(-1, len(self.motion.angles), 6 * len(self.places))
        reactions = self._reactions(by_turn.transpose(1, 2, 0))
        return applied + reactions.transpose(2, 0, 1).reshape(applied.shape)

    def work(self, wrenches: Floats, other: Floats) -> Floats:
        """That one set of wrenches does through the bending that the other causes."""
        bending = wrenches.reshape(len(wrenches), -1) @ self._flexibility
        work = bending * other.reshape(len(other), -1)
        return work.sum(axis=1)

    @cached_property
    def joint_wrenches(self) -> Floats:
        """(angle, 6 × place, k): a basis of all that the joints can transmit."""
        columns = []
        for link, pin in self.places:
            first = self.motion.linkage.bodies_with(pin)[0]
            if first != link:
                columns.append(self._across_joint(pin, link=link, other=first))
        basis = np.concatenate(columns, axis=3)
        return basis.reshape(len(basis), 6 * len(self.places), -1)

    def _across_joint(self, pin: str, *, link: str, other: str) -> Floats:
        """(angle, place, 6, 5): unit wrenches on `link` in the leg's axes, and their reactions."""
        in_leg: dict[str, Floats] = {link: np.eye(6)}
        if other in self.motion.linkage.links:
            rise = self.heights[link] - self.heights[other]
            in_leg[other] = -shift(np.array([0, 0, rise]))
        wrenches = np.zeros((len(self.motion.angles), len(self.places), 6, _TRANSMITTED))
        for name, units in in_leg.items():
            place = self.places.index((name, pin))
            wrenches[:, place] = into_axes(self.directions[:, place]) @ units[:, :_TRANSMITTED]
        return wrenches

    @cached_property
    def _flexibility(self) -> Floats:
        return linalg.block_diag(*self.flexibilities.values())

    @cached_property
    def _totals(self) -> Floats:
        """(6 × link, 6 × place): from the wrenches at its pins to the sum on each link."""
        blocks = []
        for link in self.motion.linkage.links:
            pins = self.motion.shape(link).values()
            arms = [np.array([at.real, at.imag, 0]) for at in pins]
            blocks.append(np.hstack([shift(arm) for arm in arms]))
        return linalg.block_diag(*blocks)

    def _reactions(self, loads: Floats) -> Floats:
        """From (angle, 6 × place, turn) to the joints' wrenches, which store the least energy."""
        joints = self.joint_wrenches
        angle_count, _, joint_count = joints.shape
        balance = self._totals @ joints
        bending = joints.swapaxes(1, 2) @ self._flexibility
        nothing = np.zeros((angle_count, len(self._totals), len(self._totals)))
        equations = np.block(
            [
                [bending @ joints, balance.swapaxes(1, 2)],
                [balance, nothing],
            ]
        )
        wanted = np.concatenate([bending @ loads, self._totals @ loads], axis=1)
        solution = np.linalg.solve(equations, wanted)
        # The rows after the joints' are Lagrange multipliers.
        return -joints @ solution[:, :joint_count]
