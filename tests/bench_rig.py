"""One leg of a walker that is held in the air, in MuJoCo, with a force on its foot."""

from dataclasses import replace

import numpy as np
from strandbeest.sim.engines.mujoco.engine import MujocoEngine

LEG = "right1"
"""It starts at a crank angle of 0, and is not mirrored."""


class Rig:
    def __init__(self, robot):
        base, *others = robot.bodies
        held = replace(base, inertia=base.inertia * 1e6)
        self.engine = MujocoEngine(replace(robot, bodies=(held, *others)))
        self.engine.model.opt.tolerance /= 1e6  # it is a share of the mean inertia
        self.engine.model.opt.gravity[:] = 0
        self.engine.data.qpos[2] = 1
        self.foot = next(foot for foot in robot.feet if foot.body.startswith(LEG))

    @property
    def foot_mm(self):
        """As x + iz, from the crank's axis."""
        x, _, z = 1000 * (self._foot_in_world() - self.engine.data.qpos[:3])
        return complex(x, z)

    def run(self, seconds, force_n, speed=0.0):
        """The right motor's torque and the foot's place, every 2 ms."""
        body = self.engine.data.body(self.foot.body)
        force = np.array([force_n.real, 0, force_n.imag])
        torques = []
        places = []
        for _ in range(round(seconds / 0.002)):
            body.xfrc_applied = [*force, *np.cross(self._foot_in_world() - body.xipos, force)]
            torques.append(self.engine.step([[0, speed]], 2).motor_torque[0, 1])
            places.append(self.foot_mm)
        return np.array(torques), np.array(places)

    def _foot_in_world(self):
        body = self.engine.data.body(self.foot.body)
        return body.xpos + body.xmat.reshape(3, 3) @ self.foot.centre
