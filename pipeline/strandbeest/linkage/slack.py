"""How far the clearance in a leg's holes lets each of its bodies stray from its exact place."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from strandbeest.arrays import Floats, Points
from strandbeest.linkage.definition import CRANK, CRANK_PIN, FRAME, Hole
from strandbeest.linkage.jam import jam_margin_mm, worst_play_mm
from strandbeest.linkage.solver import Motion


@dataclass(frozen=True)
class Slack:
    """A body's shift and turn about the origin when one pin moves right across its play, along x or along y.

    Both arrays are (angle, hole, 2).
    """

    shift: Points
    turn: Floats

    def __sub__(self, other: "Slack") -> "Slack":
        return Slack(self.shift - other.shift, self.turn - other.turn)

    def __getitem__(self, angles: np.ndarray) -> "Slack":
        return Slack(self.shift[angles], self.turn[angles])

    def _moves(self, points: Points) -> Points:
        return self.shift + 1j * self.turn * points[:, None, None]

    def along(self, points: Points, directions: Points) -> Floats:
        """The furthest that the body's point can move in a direction, with every hole at its worst."""
        moves = (self._moves(points) * directions.conj()[:, None, None]).real
        return np.hypot(moves[..., 0], moves[..., 1]).sum(axis=1)

    def furthest(self, points: Points) -> Floats:
        """(angle, hole): the furthest that each hole's play alone can move the body's point."""
        moves = self._moves(points)
        return np.linalg.norm(np.stack([moves.real, moves.imag], axis=-1), ord=2, axis=(2, 3))

    def bound(self, points: Points) -> Floats:
        """The body's point moves no further than this, in any direction."""
        moves = self._moves(points).view(float)
        return np.sqrt(np.einsum("ahk,ahk->ah", moves, moves)).sum(axis=1)


def leg_slack(motion: Motion, clearances: Mapping[Hole, float]) -> dict[str, Slack]:
    """Invert the constraint Jacobian with the crank angle held. Each hole gives two equations."""
    linkage, count = motion.linkage, len(motion.angles)
    column = {link: 2 + 3 * index for index, link in enumerate(linkage.links)}
    pin_column = {
        pin: 2 + 3 * len(column) + 2 * index for index, pin in enumerate(linkage.screw_pins)
    }
    pin_column[CRANK_PIN] = 0  # the crank only shifts, so its pin moves as it does
    size = 2 * len(linkage.holes)
    jacobian = np.zeros((count, size, size))
    for index, (body, pin) in enumerate(linkage.holes):
        rows, start = jacobian[:, 2 * index : 2 * index + 2], column.get(body, 0)
        rows[:, :, start : start + 2] = np.eye(2)
        if body != FRAME:
            rows[:, 0, start + 2], rows[:, 1, start + 2] = (
                -motion.pins[pin].imag,
                motion.pins[pin].real,
            )
        if pin in pin_column:
            rows[:, :, pin_column[pin] : pin_column[pin] + 2] = -np.eye(2)
    radii = np.array([clearances[hole] / 2 for hole in linkage.holes])
    response = np.linalg.inv(jacobian).reshape(count, size, -1, 2) * radii[:, None]
    response *= _near_jam_factor(motion, clearances)[:, None, None, None]
    response = np.ascontiguousarray(response.swapaxes(0, 1))
    still = np.zeros_like(response[0])
    slack = {FRAME: Slack(still + 0j, still), CRANK: Slack(response[0] + 1j * response[1], still)}
    for link, start in column.items():
        slack[link] = Slack(response[start] + 1j * response[start + 1], response[start + 2])
    return slack


def _near_jam_factor(motion: Motion, clearances: Mapping[Hole, float]) -> Floats:
    """Near a jam, a pin's place goes with the square root of the margin, which a Jacobian understates by this."""
    linkage = motion.linkage
    used = np.max(
        [worst_play_mm(linkage, d, clearances) / jam_margin_mm(motion, d) for d in linkage.dyads],
        axis=0,
    )
    return 2 / (1 + np.sqrt(1 - np.minimum(used, 1)))
