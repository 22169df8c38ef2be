"""Recording a run in PyBullet."""

import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from strandbeest.robot.robot import Robot
from strandbeest.sim.engines.bullet.walker import load_pybullet, pybullet
from strandbeest.sim.rollout import Samples


class PybulletEngine:
    """Samples a URDF's walk in a world of its own. `robot` says which joints to record."""

    name = "pybullet"

    def __init__(self, robot: Robot, urdf_path: Path, step_s: float) -> None:
        self.client, self.step_s, self.stepping_cpu_s = pybullet.connect(pybullet.DIRECT), step_s, 0.0
        plane = pybullet.createCollisionShape(pybullet.GEOM_PLANE, physicsClientId=self.client)
        self._yaw = 0.0
        self.ground = ground = pybullet.createMultiBody(0, plane, physicsClientId=self.client)
        pybullet.changeDynamics(ground, -1, lateralFriction=1, physicsClientId=self.client)  # coefficients multiply
        self.walker = load_pybullet(urdf_path, self.client, step_s=step_s, visuals=False)
        loaded = {joint.name: column for column, joint in enumerate(self.walker.robot.joints)}
        self._columns = [loaded.get(joint.name, -1) for joint in robot.joints]  # a merged slide stays at 0

    def advance(self, speeds: Sequence[float], samples: int, steps_each: int) -> Samples:
        walker, rows = self.walker, []
        walker.drive(*speeds)
        for _ in range(samples):
            torque, started = np.zeros(len(speeds)), time.process_time()
            for _ in range(steps_each):
                walker.step()
                torque += walker.motor_torques / steps_each
            self.stepping_cpu_s += time.process_time() - started
            position, quaternion = walker.base_pose()
            true_from_simulated = Rotation.from_euler("z", self._yaw)
            position = true_from_simulated.apply(position)
            quaternion = (true_from_simulated * Rotation.from_quat(quaternion)).as_quat()
            joints = np.append(walker.joint_positions, 0)[self._columns]
            rows.append((position, np.roll(quaternion, 1), joints, torque))

        self._face_along_x()
        return Samples(*map(np.array, zip(*rows, strict=True)))

    def _face_along_x(self) -> None:
        """Turn the whole world until the walker faces +x.

        PyBullet's friction is a square aligned with the world, which steers a walker that heads any other way.
        """
        yaw = pybullet.getEulerFromQuaternion(self.walker.base_pose()[1])[2]
        turn, on = Rotation.from_euler("z", -yaw), {"physicsClientId": self.client}
        velocities = turn.apply(pybullet.getBaseVelocity(self.walker.body, **on))
        for body in (self.ground, self.walker.body):
            position, quaternion = pybullet.getBasePositionAndOrientation(body, **on)
            turned = (turn * Rotation.from_quat(quaternion)).as_quat()
            pybullet.resetBasePositionAndOrientation(body, turn.apply(position), turned, **on)
        pybullet.resetBaseVelocity(self.walker.body, *velocities, **on)
        self._yaw += yaw

    def close(self) -> None:
        pybullet.disconnect(self.client)
