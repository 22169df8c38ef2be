"""The forces in a leg's pins over a turn of its crank.

In its plane a leg is statically determinate, so each pin's force is a sum of a few fixed patterns:
for the leg's weight, for its inertia, and for the force on each of its feet.
"""

from dataclasses import dataclass

import numpy as np

from strandbeest.arrays import Floats, Points
from strandbeest.robot.cycle import ANGLES
from strandbeest.robot.holes import Hole, ends_of
from strandbeest.robot.robot import Closure, Foot, Joint, Robot
from strandbeest.sim.engines.reduced.bodies import BodyMotion, rate

STRIDE = 5
"""The statics are solved at one in so many of the tables' angles."""
_SOLVED = slice(None, None, STRIDE)
_COUNT = ANGLES // STRIDE

# The patterns, each for a unit of its cause.
GRAVITY_X = 0
GRAVITY_Z = 1
SQUARED_SPEED = 2
FIRST_FOOT = 3  # a force along x and then one along z, for each foot in turn
# After those comes a moment on each foot's link.

_EQUATIONS = 3
"""For each link: the forces along x and z, and the moment."""


@dataclass(frozen=True, eq=False)
class LegStatics:
    side: int
    hinges: list[Joint | Closure]
    feet: list[Foot]
    forces: Points
    """(angle, hinge, pattern): on each hinge's second body, as x + iz."""
    onto_crank: Floats
    """For each hinge, the sign with which its force bears on the crank, or 0."""
    rubbing: Floats
    """(angle, hinge): how fast each turns, at unit crank speed."""

    def in_holes(self, holes: list[Hole], bearing_room: float) -> tuple[Floats, Points]:
        """The room in each of the leg's holes, and its (angle, hole, pattern) forces.

        The last hole is the crank's bearing, with this leg's share of its force.
        """
        columns = {hinge.name: column for column, hinge in enumerate(self.hinges)}
        own = [hole for hole in holes if hole.ends[0].hinge.name in columns]
        signs = np.zeros((len(own) + 1, len(self.hinges)))
        for row, hole in enumerate(own):
            for end in hole.ends:
                signs[row, columns[end.hinge.name]] = -1 if end.is_first else 1
        signs[-1] = self.onto_crank
        rooms = np.array([*(hole.room for hole in own), bearing_room])
        return rooms, signs @ self.forces


def leg_statics(robot: Robot, motion: BodyMotion) -> list[LegStatics]:
    """For a robot without slides."""
    return [_solved(robot, motion, links) for links in _legs(robot)]


def _legs(robot: Robot) -> list[list[str]]:
    """The groups of links that are joined to each other, other than by the base or a crank."""
    driven = [robot.joints[column].child for column in robot.actuator_columns]
    groups = {body.name: [body.name] for body in robot.bodies[1:] if body.name not in driven}
    for hinge in robot.hinges:
        first, second = (groups.get(end.body) for end in ends_of(hinge))
        if first and second and first is not second:
            first.extend(second)
            groups.update(dict.fromkeys(second, first))
    return [group for name, group in groups.items() if group[0] == name]


def _solved(robot: Robot, motion: BodyMotion, links: list[str]) -> LegStatics:
    hinges = [hinge for hinge in robot.hinges if any(end.body in links for end in ends_of(hinge))]
    feet = [foot for foot in robot.feet if foot.body in links]
    base = robot.bodies[0].name
    balance = np.zeros((_COUNT, len(links), _EQUATIONS, 2 * len(hinges)))
    onto_crank = np.zeros(len(hinges))
    rubbing = np.zeros((_COUNT, len(hinges)))
    for column, hinge in enumerate(hinges):
        first, second = ends_of(hinge)
        place = motion.path(second.body, second.place, _SOLVED)
        for end, sign in ((first, -1), (second, 1)):
            rubbing[:, column] += sign * motion.spin[motion.rows[end.body], _SOLVED]
            if end.body in links:
                _add_forces(balance[:, links.index(end.body)], 2 * column, place, size=sign)
            elif end.body != base:
                onto_crank[column] = sign
    applied = _applied(robot, motion, links, feet)
    unknowns = 2 * len(hinges)
    forces = np.linalg.solve(
        balance.reshape(_COUNT, unknowns, unknowns), -applied.reshape(_COUNT, unknowns, -1)
    )
    return LegStatics(
        side=int(motion.motors[motion.rows[links[0]]]),
        hinges=hinges,
        feet=feet,
        forces=forces[:, 0::2] + 1j * forces[:, 1::2],
        onto_crank=onto_crank,
        rubbing=abs(rubbing),
    )


def _applied(robot: Robot, motion: BodyMotion, links: list[str], feet: list[Foot]) -> Floats:
    """(angle, link, equation, pattern). A link's own turning inertia is too small to count."""
    applied = np.zeros((_COUNT, len(links), _EQUATIONS, FIRST_FOOT + 3 * len(feet)))
    for row, link in enumerate(links):
        inertia = robot.bodies[motion.rows[link]].inertia
        centre = motion.path(link, inertia.centre)
        _add_forces(applied[:, row], GRAVITY_X, centre[_SOLVED], size=inertia.mass)
        pull = -inertia.mass * rate(rate(centre))[_SOLVED]
        applied[:, row, 0, SQUARED_SPEED] = pull.real
        applied[:, row, 1, SQUARED_SPEED] = pull.imag
        applied[:, row, 2, SQUARED_SPEED] = (centre[_SOLVED].conj() * pull).imag
    for number, foot in enumerate(feet):
        place = motion.path(foot.body, foot.centre, _SOLVED) - 1j * foot.radius
        _add_forces(applied[:, links.index(foot.body)], FIRST_FOOT + 2 * number, place, size=1)
        applied[:, links.index(foot.body), 2, number - len(feet)] = 1
    return applied


def _add_forces(equations: Floats, column: int, place: Points, size: float) -> None:
    """One along x and, in the next column, one along z."""
    equations[:, 0, column] = size
    equations[:, 2, column] = -size * place.imag
    equations[:, 1, column + 1] = size
    equations[:, 2, column + 1] = size * place.real
