"""Recording a run in the reduced engine."""

import time

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.errors import Argument, InputError
from strandbeest.robot.cycle import Cycle
from strandbeest.robot.robot import Robot
from strandbeest.sim.engines.contract import Engine
from strandbeest.sim.engines.reduced.constraints import BARE_FOOT, Constants, Memory
from strandbeest.sim.engines.reduced.dynamics import FORCES, TORQUES, step_through
from strandbeest.sim.engines.reduced.joints import JointTable
from strandbeest.sim.engines.reduced.motion import ANGLE, QUATERNION, STATE_SIZE
from strandbeest.sim.engines.reduced.play import Play
from strandbeest.sim.engines.reduced.solver import DRIVE_ROWS
from strandbeest.sim.engines.reduced.tables import fastest_ball, tabulate
from strandbeest.sim.rollout import GRAVITY, Samples
from strandbeest.sim.terrain.grid import Terrain
from strandbeest.sim.terrain.standing import start_pose

_NOTE = "The reduced engine takes feet as spheres, ignores axial play, and gives no pin forces."


class ReducedEngine(Engine):
    name = "reduced"
    usual_step_s = 0.0025
    largest_step_s = 0.01
    batch_s = 5.0

    def __init__(
        self, robot: Robot, terrain: Terrain | None = None, step_s: float | None = None
    ) -> None:
        super().__init__(robot, terrain, step_s)
        self._cycle = _usable_cycle(robot)
        self.notes.append(_NOTE)
        self.tables = tabulate(robot, self._cycle)
        self._constants = self._constants_of_the_run()
        self._heights = np.empty((0, 0))
        if terrain:
            self._heights = np.array(terrain.heights, dtype=float, order="C")
        self._joints = JointTable(robot, self._cycle)
        self._reset()
        self.state()  # loads the compiled code, which is not stepping
        self.stepping_cpu_s = 0.0

    def _reset(self) -> None:
        self.coordinates = np.zeros(STATE_SIZE)
        position, quaternion = start_pose(self.robot, self.terrain)
        self.coordinates[:QUATERNION] = position
        self.coordinates[QUATERNION:ANGLE] = quaternion
        self._memory = Memory.blank(self.tables)
        self._play = Play.centred(self.tables)

    def _record(self, commands: Floats, steps_each: int) -> Samples:
        tables = self.tables
        records = np.zeros((len(commands), FORCES + 3 * tables.feet))
        soles = np.empty((len(commands), tables.feet, 3))
        started = time.process_time()
        step_through(
            run=self._constants,
            tables=tables,
            heights=self._heights,
            state=self.coordinates,
            memory=self._memory,
            play=self._play,
            targets=commands,
            steps_each=steps_each,
            records=records,
            soles=soles,
        )
        self.stepping_cpu_s += time.process_time() - started
        angles = records[:, ANGLE:TORQUES]
        return Samples(
            base_position=records[:, :QUATERNION],
            base_quaternion=records[:, QUATERNION:ANGLE],
            motor_angle=angles,
            motor_torque=records[:, TORQUES:FORCES],
            foot_force=records[:, FORCES:].reshape(len(commands), -1, 3),
            joint_position=self._joints.at(angles),
            closure_force=None,
            foot_position=soles,
        )

    def _constants_of_the_run(self) -> Constants:
        """All are floats, since another type would be compiled afresh."""
        robot = self.robot
        motor = robot.motors[0]
        foot_link = robot.body(robot.feet[0].body)
        contact = robot.shoe or BARE_FOOT
        cell_x, cell_y = self.terrain.cell if self.terrain else (1, 1)
        return Constants(
            dt=float(self.step_s),
            mass=float(self.tables.mass),
            moment_y=float(self.tables.moment_y),
            gravity=GRAVITY,
            friction=float(foot_link.friction),
            stall_torque=float(motor.stall_torque),
            free_speed=float(motor.free_speed),
            speed_gain=float(motor.speed_gain),
            fastest_ball=fastest_ball(self.tables),
            cell_x=float(cell_x),
            cell_y=float(cell_y),
            secants=contact.secants.astype(float),
            travel=float(contact.travel),
            damping=float(contact.damping),
        )


def _usable_cycle(robot: Robot) -> Cycle:
    use_mujoco = ("Use ", Argument("engine", "mujoco"))
    if robot.cycle is None or len(robot.actuators) != DRIVE_ROWS:
        cause = "The reduced engine needs a robot whose two motors decide its whole pose. "
        raise InputError(cause, *use_mujoco, ".")
    for role in robot.cycle.misaligned:  # the first is enough to refuse it
        cause = f"joints.{role} is misaligned, and the reduced engine takes every joint as true. "
        raise InputError(cause, *use_mujoco, ", or set its tilt_deg and axial_offset to 0.")
    return robot.cycle
