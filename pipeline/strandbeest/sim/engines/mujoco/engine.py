"""Recording a run in MuJoCo."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import mujoco
import numpy as np

from strandbeest.arrays import Floats
from strandbeest.errors import DivergedError
from strandbeest.robot.robot import Robot
from strandbeest.sim.engines.contract import Engine
from strandbeest.sim.engines.mujoco.loads import Loads
from strandbeest.sim.engines.mujoco.model import mujoco_model
from strandbeest.sim.engines.mujoco.play import LooseRobot
from strandbeest.sim.rollout import Samples
from strandbeest.sim.terrain.grid import Terrain

# The free joint of the base comes first in `qpos`.
_BASE_POSITION = slice(0, 3)
_BASE_QUATERNION = slice(3, 7)


class _Recording(NamedTuple):
    """Arrays with a row for each sample."""

    poses: Floats
    soles: Floats
    gaps: Floats
    sensed: Floats
    closing: Floats


class MujocoEngine(Engine):
    name = "mujoco"
    usual_step_s = 0.001
    largest_step_s = 0.005

    def __init__(
        self, robot: Robot, terrain: Terrain | None = None, step_s: float | None = None
    ) -> None:
        super().__init__(robot, terrain, step_s)
        loose = LooseRobot(robot)
        spec = mujoco_model(loose.robot, terrain)
        loose.add_play_to(spec)
        soles = [spec.body(foot.body).add_site(pos=foot.centre) for foot in robot.feet]
        self.model = spec.compile()
        self.model.opt.timestep = self.step_s
        self.data = mujoco.MjData(self.model)
        self._loads = Loads(robot, loose.plays, self.model, self.data)
        self._soles = [site.id for site in soles]
        self._walls = [self.model.tendon(play.wall).id for play in loose.plays]
        self._rooms = np.array([play.room for play in loose.plays])
        self._joint_columns = [self._joint_column(joint.name) for joint in robot.joints]
        self._torque_columns = [
            self._sensor_column(f"{actuator.name}_torque") for actuator in robot.actuators
        ]
        force_starts = [self._sensor_column(f"{foot.name}_ground_force") for foot in robot.feet]
        self._force_columns = np.add.outer(force_starts, np.arange(3))
        self.reset()

    def _joint_column(self, name: str) -> int:
        """Where a joint is in `qpos`."""
        return self.model.joint(name).qposadr[0]

    def _sensor_column(self, name: str) -> int:
        """Where a sensor starts in `sensordata`."""
        return self.model.sensor(name).adr[0]

    def _reset(self) -> None:
        mujoco.mj_resetData(self.model, self.data)
        self._loads.reset()
        mujoco.mj_forward(self.model, self.data)

    def _record(self, commands: Floats, steps_each: int) -> Samples:
        count = len(commands)
        found = _Recording(
            poses=np.empty((count, self.model.nq)),
            soles=np.empty((count, len(self._soles), 3)),
            gaps=np.zeros(count),
            sensed=np.zeros((count, self.model.nsensordata)),
            closing=np.zeros((count, 3 * len(self.robot.closures))),
        )
        started = time.process_time()
        with _QUIET.stepping():
            self._fill(commands, steps_each, found)
        self.stepping_cpu_s += time.process_time() - started
        self._require_no_warning()
        sensed = found.sensed / max(1, steps_each)
        closing = found.closing / max(1, steps_each)
        joints = found.poses[:, self._joint_columns]
        return Samples(
            base_position=found.poses[:, _BASE_POSITION],
            base_quaternion=found.poses[:, _BASE_QUATERNION],
            motor_angle=joints[:, self.robot.actuator_columns],
            motor_torque=sensed[:, self._torque_columns],
            foot_force=sensed[:, self._force_columns],
            joint_position=joints,
            closure_force=closing.reshape(count, -1, 3),
            foot_position=found.soles if self._walls else None,
            widest_gap=found.gaps if self._walls else None,
        )

    def _fill(self, commands: Floats, steps_each: int, found: _Recording) -> None:
        """The hot loop. It sums each sample's sensors and closure forces over its steps."""
        model = self.model
        data = self.data
        controls = data.ctrl
        sensors = data.sensordata
        closure_rows = found.closing.shape[1]
        for sample, command in enumerate(commands):
            controls[:] = command
            sensed = found.sensed[sample]
            closing = found.closing[sample]
            for _ in range(steps_each):
                mujoco.mj_step(model, data)
                sensed += sensors
                if closure_rows:  # MuJoCo always puts equality constraints first
                    closing += data.efc_force[:closure_rows]
                self._loads.after_a_step()
            found.poses[sample] = data.qpos
            if self._walls:
                found.soles[sample] = data.site_xpos[self._soles]
                found.gaps[sample] = self._widest_gap(closure_rows)

    def _widest_gap(self, closure_rows: int) -> float:
        """How far any loop is open, or any pin is past the wall of its hole."""
        opened = self.data.efc_pos[:closure_rows].reshape(-1, 3)
        past_walls = self.data.ten_length[self._walls] - self._rooms
        return max(np.linalg.norm(opened, axis=1).max(initial=0), past_walls.max())

    def _require_no_warning(self) -> None:
        """Each `MjData` counts its own, so one engine never reports another's."""
        warnings = self.data.warning
        for number in np.flatnonzero(warnings.number):
            cause = mujoco.mju_warningText(int(number), warnings[number].lastinfo)
            raise DivergedError.after(self.data.time, self.name, cause.rstrip("."))


class _Quiet:
    """Keeps MuJoCo from printing warnings and leaving a log file, but only while an engine steps.

    Its hook for them belongs to the whole process, so the user's own is put back afterward.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._stepping = 0
        self._usual: Any = None

    @contextmanager
    def stepping(self) -> Iterator[None]:
        with self._lock:
            if not self._stepping:
                self._usual = mujoco.get_mju_user_warning()
                mujoco.set_mju_user_warning(lambda _: None)
            self._stepping += 1
        try:
            yield
        finally:
            with self._lock:
                self._stepping -= 1
                if not self._stepping:
                    mujoco.set_mju_user_warning(self._usual)


_QUIET = _Quiet()
