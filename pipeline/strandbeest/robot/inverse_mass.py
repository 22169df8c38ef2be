"""How easily a push moves each body of a robot's tree, in the zero pose."""

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.robot.robot import Robot

_BASE_FREEDOMS = 6


def inverse_masses(robot: Robot) -> dict[str, float]:
    """Each body's acceleration for a unit force at its centre of mass, as a mean over x, y and z."""
    jacobians = _jacobians(robot)
    mass_matrix = np.zeros((_BASE_FREEDOMS + len(robot.joints),) * 2)
    for body in robot.bodies:
        moving, turning = jacobians[body.name]
        mass_matrix += body.inertia.mass * moving.T @ moving
        mass_matrix += turning.T @ body.inertia.tensor @ turning
    for motor in robot.motors:
        column = _BASE_FREEDOMS + robot.joint_columns[motor.joint]
        mass_matrix[column, column] += motor.armature
    inverse = np.linalg.inv(mass_matrix)
    return {
        name: float(np.trace(moving @ inverse @ moving.T) / 3)
        for name, (moving, _) in jacobians.items()
    }


def _jacobians(robot: Robot) -> dict[str, tuple[Floats, Floats]]:
    """(3, freedom) twice: the velocity of each body's centre of mass, and its spin."""
    count = _BASE_FREEDOMS + len(robot.joints)
    # At first the velocity is of the body's point that lies at the base's origin.
    twists = {robot.bodies[0].name: (np.eye(3, count), np.eye(3, count, 3))}
    for column, joint in enumerate(robot.joints, _BASE_FREEDOMS):
        moving, turning = (each.copy() for each in twists[joint.parent])
        if joint.kind == "hinge":
            moving[:, column] = np.cross(robot.origins[joint.child], joint.axis)
            turning[:, column] = joint.axis
        else:
            moving[:, column] = joint.axis
        twists[joint.child] = (moving, turning)
    jacobians: dict[str, tuple[Floats, Floats]] = {}
    for body in robot.bodies:
        moving, turning = twists[body.name]
        centre = robot.origins[body.name] + body.inertia.centre
        jacobians[body.name] = (moving + np.cross(turning.T, centre).T, turning)
    return jacobians
