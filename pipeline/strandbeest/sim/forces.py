"""What the pins carry and how far the feet slide, from a run's motion and its ground forces."""

import numpy as np

from strandbeest.linkage.solver import Floats
from strandbeest.sim.rollout import GRAVITY, Rollout


def pin_forces(rollout: Rollout) -> dict[str, Floats]:
    """For every hinge, the (sample, 3) world force on its second body from its first.

    The engine gives the forces in the loop closures. Newton's law for each branch of the tree gives the rest.
    """
    robot, samples, poses = rollout.robot, rollout.samples, rollout.poses
    assert samples.closure_force is not None
    needed = {}
    for body in robot.bodies:
        velocity = np.gradient(poses[body.name].point(body.inertia.centre), rollout.interval, axis=0)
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


def slip(rollout: Rollout) -> Floats:
    """In each sample, how far the feet slide over the ground, each counted by its share of the load."""
    slid, loads = [], []
    for index, foot in enumerate(rollout.robot.feet):
        pose = rollout.poses[foot.body]
        centre = pose.point(foot.centre)
        up = rollout.terrain.surface(*centre[1:, :2].T)[1] if rollout.terrain else np.array([[0.0, 0, 1]])
        # Follow the point of the foot that touches, so that rolling does not count.
        turned = pose.rotation[1:] @ pose.rotation[:-1].transpose(0, 2, 1)
        spin = (turned - turned.transpose(0, 2, 1))[:, [2, 0, 1], [1, 2, 0]] / 2
        moved = np.diff(centre, axis=0) - foot.radius * np.cross(spin, up)
        slid.append(np.linalg.norm(np.cross(moved, up), axis=1))
        loads.append(np.maximum((rollout.samples.foot_force[1:, index] * up).sum(axis=1), 0))
    return (np.array(slid) * loads).sum(axis=0) / (rollout.robot.mass * GRAVITY)
