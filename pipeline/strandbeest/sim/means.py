"""Constants that stand in for what follows the load, for PyBullet and for the model's files."""

from collections import Counter
from dataclasses import replace

import numpy as np

from strandbeest.robot.robot import Closure, Joint, Robot
from strandbeest.sim.forces import pin_forces
from strandbeest.sim.measure import steady_start
from strandbeest.sim.rollout import Rollout


def mean_pin_forces(rollout: Rollout) -> dict[str, float]:
    """By the joint's role, over every leg.

    Each moment counts by how far the joint turns in it, so that a constant does the same work.
    """
    robot = rollout.robot
    steady = steady_start(rollout)
    moves = np.diff(rollout.samples.joint_position[steady:], axis=0)
    turned = dict(zip(robot.joint_columns, moves.T, strict=True))
    closing = moves @ robot.closure_rates().T
    turned |= {each.name: closing[:, column] for column, each in enumerate(robot.closures)}
    axis = rollout.base.rotation[steady + 1 :, :, 1]
    work: Counter[str] = Counter()
    rubbed: Counter[str] = Counter()
    for name, forces in pin_forces(rollout).items():
        across = np.linalg.norm(np.cross(forces[steady + 1 :], axis), axis=1)
        role = robot.hinge_roles[name]
        work[role] += across @ abs(turned[name])
        rubbed[role] += abs(turned[name]).sum()
    return {role: float(work[role] / (rubbed[role] or 1)) for role in work}


def with_mean_friction(robot: Robot, forces_by_role: dict[str, float]) -> Robot:
    def loaded(hinge: Joint | Closure) -> Joint | Closure:
        if hinge.pin is None:
            return hinge
        friction = hinge.pin.drag + hinge.pin.friction_arm * forces_by_role[hinge.role]
        return replace(hinge, friction=friction)

    return robot.with_hinges(loaded)
