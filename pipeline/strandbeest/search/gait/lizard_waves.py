"""The lizard's gaits: every joint follows a wave, the right side half a period behind the left."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.kit.bodies import Side
from strandbeest.robot.lizard import Creature, lizard_robot
from strandbeest.robot.lizard_anatomy import HINGES, Appendage, End, Freedom, Hinge, Leg
from strandbeest.search.gait.figures import CYCLES, Motion
from strandbeest.search.gait.search import Gait, Parameter
from strandbeest.sim.engines.choose import engine_named
from strandbeest.sim.engines.contract import Engine
from strandbeest.sim.run import follow

STEP_S = 0.005
_PERIOD_GRAIN_S = 0.02
"""A multiple of this has a whole number of steps in each half, at every step that is used."""
_CONTROL_DECIMALS = 6
_HALF_TURN = 0.5
_STRIDING = (Freedom.SWEEP, Freedom.ELBOW_FORWARD)
"""The freedoms that take a foot forward."""


@dataclass(frozen=True, kw_only=True)
class _Wave:
    mean_rad: float = 0
    swing_rad: float = 0
    phase_turns: float = 0


@dataclass(frozen=True)
class _WaveNames:
    """Of a wave's parameters in a gait. The two legs at one end share their waves."""

    part: End | Appendage
    freedom: Freedom

    @property
    def mean(self) -> str:
        return self._name("mean")

    @property
    def swing(self) -> str:
        return self._name("swing")

    @property
    def phase(self) -> str:
        return self._name("phase")

    def wave_in(self, gait: Gait) -> _Wave:
        """What the gait leaves out is 0."""
        return _Wave(
            mean_rad=gait.get(self.mean, 0),
            swing_rad=gait.get(self.swing, 0),
            phase_turns=gait.get(self.phase, 0),
        )

    def _name(self, term: str) -> str:
        return f"{self.part.value}_{self.freedom.value}_{term}"


_TROT = {
    Freedom.SWEEP: _Wave(swing_rad=0.35),
    Freedom.DIHEDRAL: _Wave(swing_rad=0.22, phase_turns=0.25),
    Freedom.ELBOW_OUT: _Wave(swing_rad=0.05, phase_turns=0.25),
    Freedom.ELBOW_FORWARD: _Wave(swing_rad=0.25),
}
"""A plain trot to start from, as the front left leg does it."""
_TROT_LAG_TURNS = {End.FRONT: 0, End.HIND: _HALF_TURN}

# Where the search starts and how far it may go. These are assumed.
_PERIOD_S = Parameter(lowest=0.8, start=1.1, highest=2.0)
"""For the default creature."""
_LEG_MEAN_REACH_RAD = 0.7
_LEAST_LEG_SWING_RAD = -0.2
_MOST_LEG_SWING_RAD = 1.0
_APPENDAGE_LIFT_RAD = Parameter.around(0, reach=0.4)
_APPENDAGE_SWING_RAD = Parameter(lowest=-0.5, start=0.1, highest=0.5)
_STEER_SHARE = Parameter.around(0, reach=0.6)
"""How much further the right side strides, and how much less far the left."""

_robot_of = lru_cache(maxsize=4)(lizard_robot)


@lru_cache(maxsize=4)
def _in_mujoco(creature: Creature, step_s: float) -> Engine:
    """A search tries thousands of gaits, so the model is compiled once."""
    return engine_named("mujoco")(_robot_of(creature), step_s=step_s)


@dataclass(frozen=True)
class Lizard:
    creature: Creature
    steers: bool = False

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        slower = self.creature.size**0.5  # time goes with the root of length
        period_s = Parameter(
            lowest=_PERIOD_S.lowest * slower,
            start=_PERIOD_S.start * slower,
            highest=_PERIOD_S.highest * slower,
        )
        parameters = {"period_s": period_s}
        for end in End:
            parameters |= _leg_parameters(end)
        for appendage in Appendage:
            parameters |= _appendage_parameters(appendage)
        if self.steers:
            parameters["steer"] = _STEER_SHARE
        return parameters

    def period_s(self, gait: Gait) -> float:
        grains = round(gait["period_s"] / _PERIOD_GRAIN_S)
        return _PERIOD_GRAIN_S * max(1, grains)

    def controls(self, gait: Gait, step_s: float) -> Floats:
        """A target for each servo at each step. The waves grow from standing over one period.

        Each is the wanted angle plus the wanted rate times damping over stiffness, so a servo that
        aims at it gives just the torque that the two errors call for.
        """
        period_s = self.period_s(gait)
        step_count = round(CYCLES * period_s / step_s)
        cycles = np.arange(step_count) * step_s / period_s
        growth = np.sin(np.pi / 2 * np.minimum(cycles, 1)) ** 2
        servos = _robot_of(self.creature).servos
        columns = []
        for hinge, servo in zip(HINGES, servos, strict=True):
            angles = growth * _angles(hinge, gait, cycles)
            rates = np.gradient(angles, step_s)
            columns.append(angles + rates * servo.damping / servo.stiffness)
        return np.round(np.column_stack(columns), _CONTROL_DECIMALS)

    def move(self, gait: Gait, step_s: float = STEP_S, engine: str = "mujoco") -> Motion:
        commands = self.controls(gait, step_s)
        if engine == "mujoco":
            rollout = follow(_in_mujoco(self.creature, step_s), commands)
        else:
            with engine_named(engine)(_robot_of(self.creature), step_s=step_s) as started:
                rollout = follow(started, commands)
        return Motion(rollout, self.period_s(gait))


def _leg_parameters(end: End) -> dict[str, Parameter]:
    parameters = {}
    for freedom, trot in _TROT.items():
        names = _WaveNames(end, freedom)
        phase_turns = trot.phase_turns + _TROT_LAG_TURNS[end]
        parameters[names.mean] = Parameter.around(trot.mean_rad, reach=_LEG_MEAN_REACH_RAD)
        parameters[names.swing] = Parameter(
            lowest=_LEAST_LEG_SWING_RAD,
            start=trot.swing_rad,
            highest=_MOST_LEG_SWING_RAD,
        )
        parameters[names.phase] = Parameter.around(phase_turns, reach=_HALF_TURN)
    return parameters


def _appendage_parameters(appendage: Appendage) -> dict[str, Parameter]:
    """It is held at one height, and swings evenly from side to side."""
    lift = _WaveNames(appendage, Freedom.LIFT)
    turn = _WaveNames(appendage, Freedom.TURN)
    return {
        lift.mean: _APPENDAGE_LIFT_RAD,
        turn.swing: _APPENDAGE_SWING_RAD,
        turn.phase: Parameter.around(0, reach=_HALF_TURN),
    }


def _angles(hinge: Hinge, gait: Gait, cycles: Floats) -> Floats:
    """The hinge's fully grown wave, at times that are counted in periods."""
    if isinstance(hinge.part, Leg):
        names = _WaveNames(hinge.part.end, hinge.freedom)
        is_right = hinge.part.side is Side.RIGHT
    else:
        names = _WaveNames(hinge.part, hinge.freedom)
        is_right = False
    wave = names.wave_in(gait)
    swing_rad = wave.swing_rad
    if hinge.freedom in _STRIDING:  # to turn left, the right side strides further
        steer = gait.get("steer", 0)
        swing_rad *= (1 + steer) if is_right else (1 - steer)
    lag_turns = _HALF_TURN if is_right else 0
    turns = cycles + wave.phase_turns + lag_turns
    return wave.mean_rad + swing_rad * np.sin(2 * np.pi * turns)
