"""MuJoCo, on the same MJCF that a build writes."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import mujoco
import numpy as np

from strandbeest.arrays import Floats
from strandbeest.errors import DivergedError
from strandbeest.robot.formats.writers import mesh_files, mjcf
from strandbeest.robot.robot import Robot
from strandbeest.sim.engines.contract import Engine
from strandbeest.sim.rollout import Samples
from strandbeest.sim.terrain.grid import Terrain
from strandbeest.sim.terrain.standing import start_pose

_GROUND_DEPTH_M = 0.05
"""Of the solid under a terrain's lowest point."""
_LEAST_RELIEF_M = 1e-9
"""MuJoCo refuses a height field with none."""

# The free joint of the base comes first in `qpos`.
_BASE_POSITION = slice(0, 3)
_BASE_QUATERNION = slice(3, 7)


def mujoco_model(robot: Robot, terrain: Terrain | None = None) -> mujoco.MjSpec:
    """Without the visuals, which take no part in the physics."""
    bare = robot.without_visuals()
    spec = mujoco.MjSpec.from_string(mjcf(bare), assets=mesh_files(bare))
    if terrain:
        _shape_ground(spec, terrain)
    base = spec.body(robot.bodies[0].name)
    base.pos, base.quat = start_pose(robot, terrain)
    return spec


def _shape_ground(spec: mujoco.MjSpec, terrain: Terrain) -> None:
    """Turn the model's flat floor into a height field."""
    rows, columns = terrain.heights.shape
    relief = max(terrain.relief, _LEAST_RELIEF_M)
    spec.add_hfield(
        name="terrain",
        nrow=rows,
        ncol=columns,
        size=[terrain.size_x / 2, terrain.size_y / 2, relief, _GROUND_DEPTH_M],
        userdata=terrain.heights.ravel(),
    )
    ground = spec.geom("ground")
    ground.type = mujoco.mjtGeom.mjGEOM_HFIELD
    ground.hfieldname = "terrain"


class MujocoEngine(Engine):
    name = "mujoco"
    usual_step_s = 0.001
    largest_step_s = 0.005

    def __init__(
        self, robot: Robot, terrain: Terrain | None = None, step_s: float | None = None
    ) -> None:
        super().__init__(robot, terrain, step_s)
        self.model = mujoco_model(robot, terrain).compile()
        self.model.opt.timestep = self.step_s
        self.data = mujoco.MjData(self.model)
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
        mujoco.mj_forward(self.model, self.data)

    def _record(self, commands: Floats, steps_each: int) -> Samples:
        count = len(commands)
        poses = np.empty((count, self.model.nq))
        sensed = np.zeros((count, self.model.nsensordata))
        closing = np.zeros((count, 3 * len(self.robot.closures)))
        started = time.process_time()
        with _QUIET.stepping():
            self._fill(commands, steps_each, poses=poses, sensed=sensed, closing=closing)
        self.stepping_cpu_s += time.process_time() - started
        self._require_no_warning()
        sensed /= max(1, steps_each)
        closing /= max(1, steps_each)
        joints = poses[:, self._joint_columns]
        return Samples(
            base_position=poses[:, _BASE_POSITION],
            base_quaternion=poses[:, _BASE_QUATERNION],
            motor_angle=joints[:, self.robot.actuator_columns],
            motor_torque=sensed[:, self._torque_columns],
            foot_force=sensed[:, self._force_columns],
            joint_position=joints,
            closure_force=closing.reshape(count, -1, 3),
        )

    def _fill(
        self, commands: Floats, steps_each: int, poses: Floats, sensed: Floats, closing: Floats
    ) -> None:
        """The hot loop. It sums each sample's sensors and closure forces over its steps."""
        model = self.model
        data = self.data
        controls = data.ctrl
        positions = data.qpos
        sensors = data.sensordata
        closure_rows = closing.shape[1]
        for sample, command in enumerate(commands):
            controls[:] = command
            sensed_here = sensed[sample]
            for _ in range(steps_each):
                mujoco.mj_step(model, data)
                sensed_here += sensors
                if closure_rows:  # MuJoCo always puts equality constraints first
                    closing[sample] += data.efc_force[:closure_rows]
            poses[sample] = positions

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
