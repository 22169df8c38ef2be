"""How far the clearance in a leg's holes lets each of its bodies stray from its exact place."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from strandbeest.arrays import Floats, Points
from strandbeest.linkage.definition import CRANK, CRANK_PIN, FRAME, Hole, Linkage
from strandbeest.linkage.jam import jam_margin_mm, worst_play_mm
from strandbeest.linkage.solver import Motion

_CRANK_COLUMN = 0
_CRANK_UNKNOWNS = 2
"""With its angle held, the crank only shifts in x and y."""
_LINK_UNKNOWNS = 3
"""A shift in x and y, and a turn."""
_TURN = 2
"""Its place among them."""
_PIN_UNKNOWNS = 2
"""A shift in x and y."""
_HOLE_EQUATIONS = 2
"""One along x, and one along y."""


@dataclass(frozen=True)
class Slack:
    """A body's shift and turn about the origin when one pin moves right across its play.

    Both arrays are (angle, hole, 2). The last axis is for a move along x, and one along y.
    """

    shift: Points
    turn: Floats

    def __sub__(self, other: "Slack") -> "Slack":
        return Slack(shift=self.shift - other.shift, turn=self.turn - other.turn)

    def __getitem__(self, angles: np.ndarray) -> "Slack":
        return Slack(shift=self.shift[angles], turn=self.turn[angles])

    def _moves(self, points: Points) -> Points:
        return self.shift + 1j * self.turn * points[:, None, None]

    def along(self, points: Points, directions: Points) -> Floats:
        """How far the body's point can move in a direction, with every hole at its worst."""
        onto_direction = directions.conj()[:, None, None]
        moves = (self._moves(points) * onto_direction).real
        by_hole = np.hypot(moves[..., 0], moves[..., 1])
        return by_hole.sum(axis=1)

    def furthest(self, points: Points) -> Floats:
        """(angle, hole): the furthest that each hole's play alone can move the body's point."""
        moves = self._moves(points)
        matrices = np.stack([moves.real, moves.imag], axis=-1)
        return np.linalg.norm(matrices, ord=2, axis=(2, 3))

    def bound(self, points: Points) -> Floats:
        """The body's point moves no further than this, in any direction."""
        moves = self._moves(points).view(float)
        squared_by_hole = np.einsum("ahk,ahk->ah", moves, moves)
        return np.sqrt(squared_by_hole).sum(axis=1)


def leg_slack(motion: Motion, clearances: Mapping[Hole, float]) -> dict[str, Slack]:
    """Invert the constraint Jacobian with the crank angle held."""
    linkage = motion.linkage
    link_columns, pin_columns = _columns(linkage)
    jacobian = _jacobian(motion, link_columns, pin_columns)
    turn_columns = [start + _TURN for start in link_columns.values()]
    inverse = _inverse(jacobian, varying=turn_columns)
    angles, unknowns, _ = inverse.shape

    radii = np.array([clearances[hole] / 2 for hole in linkage.holes])
    play = np.outer(_near_jam_factor(motion, clearances), radii.repeat(_HOLE_EQUATIONS))
    by_unknown = np.multiply(inverse.swapaxes(0, 1), play, order="C")
    by_unknown = by_unknown.reshape(unknowns, angles, -1, _HOLE_EQUATIONS)

    still = np.zeros_like(by_unknown[0])
    crank_x, crank_y = by_unknown[:_CRANK_UNKNOWNS]
    slack = {
        FRAME: Slack(shift=still + 0j, turn=still),
        CRANK: Slack(shift=crank_x + 1j * crank_y, turn=still),
    }
    for link, start in link_columns.items():
        x, y, turn = by_unknown[start : start + _LINK_UNKNOWNS]
        slack[link] = Slack(shift=x + 1j * y, turn=turn)
    return slack


def _columns(linkage: Linkage) -> tuple[dict[str, int], dict[str, int]]:
    """Where each link's unknowns start in the Jacobian, and where each moving pin's do."""
    link_columns = {}
    pin_columns = {CRANK_PIN: _CRANK_COLUMN}  # the crank only shifts, so its pin moves as it does
    column = _CRANK_UNKNOWNS
    for link in linkage.links:
        link_columns[link] = column
        column += _LINK_UNKNOWNS
    for pin in linkage.screw_pins:
        pin_columns[pin] = column
        column += _PIN_UNKNOWNS
    return link_columns, pin_columns


def _jacobian(motion: Motion, link_columns: dict[str, int], pin_columns: dict[str, int]) -> Floats:
    """(angle, equation, unknown): how far each hole moves, less how far its pin does."""
    holes = motion.linkage.holes
    size = _HOLE_EQUATIONS * len(holes)
    jacobian = np.zeros((len(motion.angles), size, size))
    for index, (body, pin) in enumerate(holes):
        along_x = jacobian[:, _HOLE_EQUATIONS * index]
        along_y = jacobian[:, _HOLE_EQUATIONS * index + 1]
        # The frame's one hole is the bearing, whose play shifts the crank.
        column = _CRANK_COLUMN if body == FRAME else link_columns[body]
        along_x[:, column] = 1
        along_y[:, column + 1] = 1
        if body != FRAME:
            turn_column = column + _TURN
            along_x[:, turn_column] = -motion.pins[pin].imag
            along_y[:, turn_column] = motion.pins[pin].real
        if pin in pin_columns:
            column = pin_columns[pin]
            along_x[:, column] = -1
            along_y[:, column + 1] = -1
    return jacobian


def _inverse(matrices: Floats, varying: list[int]) -> Floats:
    """Of each of some square matrices that differ only in a few columns.

    The other columns are eliminated once, which is several times quicker than inverting each.
    """
    size = matrices.shape[2]
    constant = [column for column in range(size) if column not in varying]
    basis, triangle = np.linalg.qr(matrices[0][:, constant], mode="complete")
    within, across = np.split(basis.T, [len(constant)])
    if_held = np.zeros((size, size))  # the inverse, were the varying columns' unknowns all 0
    if_held[constant] = np.linalg.solve(triangle[: len(constant)], within)

    columns = matrices[:, :, varying]
    varying_rows = np.linalg.inv(across @ columns) @ across
    effects = np.eye(size)[:, varying] - if_held @ columns
    inverse = effects @ varying_rows
    inverse += if_held
    return inverse


def _near_jam_factor(motion: Motion, clearances: Mapping[Hole, float]) -> Floats:
    """By how much a Jacobian understates the play at each angle.

    Near a jam, a pin's place goes with the square root of the margin.
    """
    shares = []
    for dyad in motion.linkage.dyads:
        play = worst_play_mm(motion.linkage, dyad, clearances)
        shares.append(play / jam_margin_mm(motion, dyad))
    margin_used = np.minimum(np.max(shares, axis=0), 1)
    return 2 / (1 + np.sqrt(1 - margin_used))
