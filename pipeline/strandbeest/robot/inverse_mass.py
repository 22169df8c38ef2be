"""How easily a push moves each body of a robot's tree, in the zero pose."""

from dataclasses import dataclass

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.robot.robot import Robot

_BASE_FREEDOMS = 6
"""The base's three velocities and three spins. They come before the joints' freedoms."""


@dataclass(frozen=True, eq=False)
class _Jacobian:
    """A point's velocity and its body's spin for a unit speed of each freedom, as (3, freedom)."""

    moving: Floats
    turning: Floats


def inverse_masses(robot: Robot) -> dict[str, float]:
    """Each body's acceleration for a unit force at its centre of mass, as a mean of x, y and z."""
    jacobians = _at_centres_of_mass(robot)
    inverse = np.linalg.inv(_mass_matrix(robot, jacobians))
    means = {}
    for name, jacobian in jacobians.items():
        response = jacobian.moving @ inverse @ jacobian.moving.T
        means[name] = float(np.trace(response) / 3)
    return means


def _mass_matrix(robot: Robot, jacobians: dict[str, _Jacobian]) -> Floats:
    freedoms = _BASE_FREEDOMS + len(robot.joints)
    matrix = np.zeros((freedoms, freedoms))
    for body in robot.bodies:
        moving = jacobians[body.name].moving
        turning = jacobians[body.name].turning
        matrix += body.inertia.mass * moving.T @ moving
        matrix += turning.T @ body.inertia.tensor @ turning
    for motor in robot.motors:
        column = _BASE_FREEDOMS + robot.joint_columns[motor.joint]
        matrix[column, column] += motor.armature
    return matrix


def _at_centres_of_mass(robot: Robot) -> dict[str, _Jacobian]:
    at_origin = _at_base_origin(robot)
    jacobians = {}
    for body in robot.bodies:
        own = at_origin[body.name]
        centre = robot.origins[body.name] + body.inertia.centre
        from_spin = np.cross(own.turning.T, centre).T
        jacobians[body.name] = _Jacobian(moving=own.moving + from_spin, turning=own.turning)
    return jacobians


def _at_base_origin(robot: Robot) -> dict[str, _Jacobian]:
    """For each body, of its point that lies at the base's origin."""
    freedoms = _BASE_FREEDOMS + len(robot.joints)
    of_base = _Jacobian(moving=np.eye(3, freedoms), turning=np.eye(3, freedoms, k=3))
    jacobians = {robot.bodies[0].name: of_base}
    for column, joint in enumerate(robot.joints, start=_BASE_FREEDOMS):
        parent = jacobians[joint.parent]
        moving = parent.moving.copy()
        turning = parent.turning.copy()
        if joint.kind == "hinge":
            moving[:, column] = np.cross(robot.origins[joint.child], joint.axis)
            turning[:, column] = joint.axis
        else:
            moving[:, column] = joint.axis
        jacobians[joint.child] = _Jacobian(moving=moving, turning=turning)
    return jacobians
