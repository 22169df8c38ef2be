"""What the pins carry and how far the feet slide, from a run's motion and its ground forces."""

from collections.abc import Mapping

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.robot.robot import Robot
from strandbeest.sim.rollout import GRAVITY, Rollout


def pin_forces(rollout: Rollout) -> dict[str, Floats]:
    """For every hinge, the (sample, 3) world force on its second body from its first.

    The engine gives the forces in the loop closures. Newton's law for each branch of the tree gives the rest.
    """
    robot, samples, poses = rollout.robot, rollout.samples, rollout.poses
    assert samples.closure_force is not None
    needed = {}
    for body in robot.bodies:
        velocity = np.gradient(
            poses[body.name].point(body.inertia.centre), rollout.interval, axis=0
        )
        acceleration = np.diff(velocity, axis=0, prepend=velocity[:1]) / rollout.interval
        needed[body.name] = body.inertia.mass * np.add(acceleration, (0, 0, GRAVITY))
    for index, foot in enumerate(robot.feet):
        needed[foot.body] -= samples.foot_force[:, index]
    forces = {}
    for index, closure in enumerate(robot.closures):
        forces[closure.name] = -samples.closure_force[:, index]
        needed[closure.first] += forces[closure.name]
        needed[closure.second] -= forces[closure.name]
    for joint in reversed(robot.joints):
        needed[joint.parent] += needed[joint.child]
        if joint.kind == "hinge":
            forces[joint.name] = needed[joint.child]
    return dict(sorted(forces.items()))


def peaks_by_role(robot: Robot, peaks_n: Mapping[str, float]) -> dict[str, float]:
    """From each hinge's peak force to the largest on each of the linkage's joints, in any leg."""
    by_role: dict[str, float] = {}
    for name, role in robot.hinge_roles.items():
        by_role[role] = max(by_role.get(role, 0.0), peaks_n[name])
    return by_role


def foot_slides(rollout: Rollout) -> Floats:
    """(foot, interval): how far the lowest point of each foot moves over the ground. Rolling does not count."""
    slid = []
    for foot in rollout.robot.feet:
        pose = rollout.poses[foot.body]
        centre = pose.point(foot.centre)
        up = _upward(rollout, centre[1:])
        turned = pose.rotation[1:] @ pose.rotation[:-1].transpose(0, 2, 1)
        spin = (turned - turned.transpose(0, 2, 1))[:, [2, 0, 1], [1, 2, 0]] / 2
        slid.append(
            np.linalg.norm(
                np.cross(np.diff(centre, axis=0) - foot.radius * np.cross(spin, up), up), axis=1
            )
        )
    return np.array(slid)


def slip(rollout: Rollout) -> Floats:
    """In each interval, how far the feet slide, each counted by its share of the weight."""
    loads = [
        (forces[1:] * _upward(rollout, rollout.poses[foot.body].point(foot.centre)[1:])).sum(axis=1)
        for foot, forces in zip(
            rollout.robot.feet, rollout.samples.foot_force.swapaxes(0, 1), strict=True
        )
    ]
    return (foot_slides(rollout) * np.maximum(loads, 0)).sum(axis=0) / (
        rollout.robot.mass * GRAVITY
    )


def foot_depths(rollout: Rollout) -> Floats:
    """(foot, sample): how far each round foot is pressed into the ground beneath its centre."""
    depths = []
    for foot in rollout.robot.feet:
        x, y, z = rollout.poses[foot.body].point(foot.centre).T
        ground, up = rollout.terrain.surface(x, y) if rollout.terrain else (0 * z, np.ones((1, 3)))
        depths.append(foot.radius - (z - ground) * up[:, 2])
    return np.array(depths)


def _upward(rollout: Rollout, points: Floats) -> Floats:
    return (
        rollout.terrain.surface(*points[:, :2].T)[1] if rollout.terrain else np.array([[0.0, 0, 1]])
    )
