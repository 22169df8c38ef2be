"""Letting every pin move in its holes.

A body with play gets two slides across its pin. A tendon of limited length holds them in a circle.
"""

from dataclasses import dataclass, replace

import mujoco
import numpy as np

from strandbeest.arrays import Floats
from strandbeest.kit.mass.inertia import Inertia
from strandbeest.robot.holes import End, Hole, loose_holes
from strandbeest.robot.robot import Body, Closure, Joint, Robot

_ACROSS_THE_PIN = {"x": (1.0, 0.0, 0.0), "z": (0.0, 0.0, 1.0)}
_ALL_BUT_MASSLESS = Inertia.of(mass=1e-7, centre=np.zeros(3), tensor=1e-13 * np.eye(3))
_ARMATURE_KG = 0.01
"""It resists only motion within the hole, so that a light link cannot cross that in one step."""
_HARD = 0.9999
"""The impedance of a hole's wall. Any softer, it stretches by more than the clearance."""
_WALL_TIME_S = 0.002


@dataclass(frozen=True, eq=False)
class Play:
    """`body` may stray by `room` from its place in `parent`."""

    body: str
    parent: str
    place: Floats
    room: float

    @property
    def slides(self) -> list[str]:
        return [f"{self.body}.play-{axis}" for axis in _ACROSS_THE_PIN]

    @property
    def wall(self) -> str:
        return f"{self.body}.wall"


class LooseRobot:
    """A robot with the further bodies that play needs. The hinges keep their names and angles."""

    def __init__(self, robot: Robot) -> None:
        self.plays: list[Play] = []
        self._helpers: list[Joint] = []
        self._joints = {joint.child: joint for joint in robot.joints}
        self._closures = {closure.name: closure for closure in robot.closures}
        self._rooms = {}
        for hinge in robot.hinges:
            if hinge.pin:
                self._rooms[hinge.name] = hinge.pin.room_in_first + hinge.pin.room_in_second
        for hole in loose_holes(robot):
            # A link cannot hang on a screw that hangs on it.
            ends = [end for end in hole.ends if end.is_first or isinstance(end.hinge, Closure)]
            if len(ends) > 1:
                self._add_screw(hole, ends)
        self._loosen_hinges()
        self.robot = self._assembled(robot) if self._helpers else robot

    def add_play_to(self, spec: mujoco.MjSpec) -> None:
        for helper in self._helpers:
            spec.delete(spec.joint(helper.name))
        for play in self.plays:
            _add_slides(spec, play)
            _add_wall(spec, play)

    def _add_screw(self, hole: Hole, ends: list[End]) -> None:
        """Where three links meet, the screw is a body, or the middle hole would count twice."""
        screw = self._add_helper(f"{ends[0].hinge.name}.screw", parent=hole.link, room=hole.room)
        for end in ends:
            name = end.hinge.name
            self._rooms[name] -= hole.room
            if end.body != hole.link:  # the hinge hangs on a slide
                self._joints[end.body] = replace(self._joints[end.body], parent=screw)
            elif isinstance(end.hinge, Joint):
                self._joints[end.hinge.child] = replace(end.hinge, parent=screw)
            elif end.is_first:
                self._closures[name] = replace(self._closures[name], first=screw)
            else:
                self._closures[name] = replace(self._closures[name], second=screw)

    def _loosen_hinges(self) -> None:
        for joint in self._joints.values():
            room = self._rooms.get(joint.name)
            if room:
                play = Play(body=joint.child, parent=joint.parent, place=joint.position, room=room)
                self.plays.append(play)
        for name, closure in self._closures.items():
            room = self._rooms.get(name)
            if room:
                carrier = self._add_helper(f"{name}.pin", parent=closure.first, room=room)
                self._closures[name] = replace(closure, first=carrier)

    def _add_helper(self, name: str, parent: str, room: float) -> str:
        """It shares its parent's origin, so whatever is moved onto it keeps its position."""
        origin = np.zeros(3)
        along_x = np.array(_ACROSS_THE_PIN["x"])
        stand_in = Joint(name, "slide", parent=parent, child=name, position=origin, axis=along_x)
        self._helpers.append(stand_in)
        self.plays.append(Play(body=name, parent=parent, place=origin, room=room))
        return name

    def _assembled(self, robot: Robot) -> Robot:
        waiting = [*self._joints.values(), *self._helpers]
        names = [robot.bodies[0].name]
        joints = []
        for parent in names:
            for joint in waiting:
                if joint.parent == parent:
                    joints.append(joint)
                    names.append(joint.child)
        known = {body.name: body for body in robot.bodies}
        bodies = [known.get(name) or Body(name, _ALL_BUT_MASSLESS) for name in names]
        closures = tuple(self._closures.values())
        return replace(robot, bodies=tuple(bodies), joints=tuple(joints), closures=closures)


def _add_slides(spec: mujoco.MjSpec, play: Play) -> None:
    for name, axis in zip(play.slides, _ACROSS_THE_PIN.values(), strict=True):
        spec.body(play.body).add_joint(
            name=name, type=mujoco.mjtJoint.mjJNT_SLIDE, axis=axis, armature=_ARMATURE_KG
        )


def _add_wall(spec: mujoco.MjSpec, play: Play) -> None:
    middle = spec.body(play.parent).add_site(name=f"{play.body}.middle", pos=play.place)
    strayed = spec.body(play.body).add_site(name=f"{play.body}.strayed")
    wall = spec.add_tendon(
        name=play.wall,
        limited=True,
        range=(-1, play.room),
        solref_limit=(_WALL_TIME_S, 1),
        solimp_limit=(_HARD, _HARD, 0.001, 0.5, 2),
    )
    wall.wrap_site(middle.name)
    wall.wrap_site(strayed.name)
