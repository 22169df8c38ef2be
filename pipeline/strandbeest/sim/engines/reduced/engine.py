"""Recording a run in the reduced engine."""

import time
from collections.abc import Sequence

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.design.design import Design
from strandbeest.errors import InputError
from strandbeest.kit.kit import Kit
from strandbeest.kit.mass.inertia import Inertia
from strandbeest.kit.mass.printed import outline_inertias
from strandbeest.linkage.definition import FRAME
from strandbeest.robot.robot import Body, Foot, Robot
from strandbeest.robot.shoes import shoe_of
from strandbeest.robot.walker import motors_of
from strandbeest.sim.engines.reduced.constraints import BARE_FOOT, Constants
from strandbeest.sim.engines.reduced.dynamics import FORCES, TORQUES, step_through
from strandbeest.sim.engines.reduced.motion import ANGLE, QUATERNION, STATE_SIZE
from strandbeest.sim.engines.reduced.tables import ANGLES, Tables, tabulate
from strandbeest.sim.rollout import GRAVITY, Samples
from strandbeest.sim.terrain.grid import Terrain
from strandbeest.sim.terrain.standing import start_pose

STEP_S = 0.001
LARGEST_STEP_S = 0.01


def require_aligned(design: Design) -> None:
    for name, fit in design.fits.items():
        if fit.tilt_deg or fit.axial_offset_mm:
            raise InputError(
                f"joints.{name} is misaligned, and the reduced engine takes every joint as true. Use --engine mujoco, "
                "or set its tilt_deg and axial_offset to 0."
            )


class ReducedEngine:
    """Given the kit's whole `robot`, it records every joint. Without one it records only what moves the base."""

    name = "reduced"

    def __init__(
        self, kit: Kit, terrain: Terrain | None, step_s: float, robot: Robot | None = None
    ) -> None:
        require_aligned(kit.design)
        self.tables = tabulate(kit, outline_inertias(kit))
        self.robot = robot or _lumped(kit.design, self.tables)
        self.terrain, self.step_s, self.stepping_cpu_s = terrain, step_s, 0.0
        self.state = np.zeros(STATE_SIZE)
        self.state[:ANGLE] = np.concatenate(start_pose(self.robot, terrain))
        self._impulses = np.zeros((len(self.tables.balls) + 2, 3))
        self._heights = (
            np.array(terrain.heights, dtype=float, order="C") if terrain else np.empty((0, 0))
        )
        motor, fastest = (
            self.robot.motors[0],
            np.hypot(self.tables.balls[..., 2], self.tables.balls[..., 3]).max(),
        )
        body = (step_s, self.tables.mass, self.tables.moment_y, GRAVITY, self.robot.ground_friction)
        drive = (motor.stall_torque, motor.free_speed, motor.speed_gain, fastest)
        spring = (shoe.stiffness, shoe.damping) if (shoe := self.robot.shoe) else BARE_FOOT
        self._constants = Constants(
            *map(float, (*body, *drive, *(terrain.cell if terrain else (1, 1)), *spring))
        )
        self.advance([0, 0], 1, 0)  # loads the compiled code, which is not stepping
        self.stepping_cpu_s = 0.0

    def advance(self, speeds: Sequence[float], samples: int, steps_each: int) -> Samples:
        tables, records, started = (
            self.tables,
            np.zeros((samples, FORCES + 3 * self.tables.feet)),
            time.process_time(),
        )
        step_through(
            *(self._constants, tables.sides, tables.balls, tables.ball_facts, self._heights),
            *(self.state, self._impulses, np.array(speeds, dtype=float), steps_each, records),
        )
        self.stepping_cpu_s += time.process_time() - started
        position, quaternion, angles, torques, forces = np.split(
            records, [QUATERNION, ANGLE, TORQUES, FORCES], axis=1
        )
        return Samples(
            position,
            quaternion,
            angles,
            torques,
            forces.reshape(samples, -1, 3),
            self._joints(angles),
            None,
        )

    def _joints(self, motor_angles: Floats) -> Floats:
        """A joint's angle is how far its child has turned, less how far its parent has."""
        whole, part = np.divmod(motor_angles * (ANGLES / (2 * np.pi)), ANGLES)
        sides = [motor.name for motor in self.robot.motors]
        turned: dict[str, Floats | float] = {FRAME: 0.0}
        joints = np.zeros((len(motor_angles), len(self.robot.joints)))
        for column, joint in enumerate(self.robot.joints):
            turned[joint.child] = turned[joint.parent]
            if joint.kind == "hinge":
                side, table = int(joint.name.startswith(sides[1])), self.tables.turns[joint.child]
                turned[joint.child] = (
                    np.interp(part[:, side], np.arange(ANGLES + 1), table)
                    + whole[:, side] * table[-1]
                )
                joints[:, column] = (turned[joint.child] - turned[joint.parent]) * joint.axis[1]
        return joints

    def close(self) -> None:
        """It holds nothing."""


def _lumped(design: Design, tables: Tables) -> Robot:
    """The walker as one mass with feet and motors: enough to stand it on the ground and measure its walk."""
    feet = tuple(
        Foot(FRAME, FRAME, np.array([path[0, 0], y, path[0, 1]]), radius)
        for path, (_, y, radius) in zip(
            tables.balls[: tables.feet], tables.ball_facts, strict=False
        )
    )
    body = Body(FRAME, Inertia.of(tables.mass, np.zeros(3), np.zeros((3, 3))))
    return Robot(
        "strandbeest",
        (body,),
        (),
        (),
        motors_of(design),
        feet,
        design.file.friction.ground,
        shoe=shoe_of(design),
    )
