"""What the pins carry and how far the feet slide, from a run's motion and its ground forces."""

from collections.abc import Mapping

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.robot.robot import Foot, Robot
from strandbeest.sim.rollout import GRAVITY, Rollout

_STRAIGHT_UP = np.array([[0.0, 0.0, 1.0]])


def pin_forces(rollout: Rollout) -> dict[str, Floats]:
    """For every hinge, the (sample, 3) world force on its second body from its first.

    The engine gives the forces in the loop closures. Newton's law for each branch of the tree
    gives the rest.
    """
    robot = rollout.robot
    samples = rollout.samples
    assert samples.closure_force is not None
    needed = _forces_to_move(rollout)
    for index, foot in enumerate(robot.feet):
        needed[foot.body] -= samples.foot_force[:, index]
    forces = {}
    for index, closure in enumerate(robot.closures):
        on_second = -samples.closure_force[:, index]
        forces[closure.name] = on_second
        needed[closure.first] += on_second
        needed[closure.second] -= on_second
    for joint in reversed(robot.joints):
        needed[joint.parent] += needed[joint.child]
        if joint.kind == "hinge":
            forces[joint.name] = needed[joint.child]
    return dict(sorted(forces.items()))


def _forces_to_move(rollout: Rollout) -> dict[str, Floats]:
    """The (sample, 3) force that each body needs to move as it did, against gravity."""
    forces = {}
    for body in rollout.robot.bodies:
        centre = rollout.poses[body.name].point(body.inertia.centre)
        velocity = np.gradient(centre, rollout.interval, axis=0)
        change = np.diff(velocity, axis=0, prepend=velocity[:1])
        acceleration = change / rollout.interval
        forces[body.name] = body.inertia.mass * np.add(acceleration, (0, 0, GRAVITY))
    return forces


def peaks_by_role(robot: Robot, peaks_n: Mapping[str, float]) -> dict[str, float]:
    """From each hinge's peak force to the largest on each of the linkage's joints, in any leg."""
    by_role: dict[str, float] = {}
    for name, role in robot.hinge_roles.items():
        by_role[role] = max(by_role.get(role, 0.0), peaks_n[name])
    return by_role


def foot_slides(rollout: Rollout) -> Floats:
    """(foot, interval): how far the lowest point of each foot moves over the ground.

    Rolling does not count.
    """
    slides = []
    for foot in rollout.robot.feet:
        centre = _centre_of(rollout, foot)
        up = _upward(rollout, centre[1:])
        turn = _small_turns(rollout.poses[foot.body].rotation)
        rolled = foot.radius * np.cross(turn, up)
        moved = np.diff(centre, axis=0) - rolled
        over_ground = np.cross(moved, up)
        slides.append(np.linalg.norm(over_ground, axis=1))
    return np.array(slides)


def slip(rollout: Rollout) -> Floats:
    """In each interval, how far the feet slide, each counted by its share of the weight."""
    loads = []
    for index, foot in enumerate(rollout.robot.feet):
        centre = _centre_of(rollout, foot)
        up = _upward(rollout, centre[1:])
        force = rollout.samples.foot_force[1:, index]
        loads.append((force * up).sum(axis=1))
    weighted = foot_slides(rollout) * np.maximum(loads, 0)
    weight = rollout.robot.mass * GRAVITY
    return weighted.sum(axis=0) / weight


def foot_depths(rollout: Rollout) -> Floats:
    """(foot, sample): how far each round foot is pressed into the ground beneath its centre."""
    depths = []
    for foot in rollout.robot.feet:
        x, y, z = _centre_of(rollout, foot).T
        above_ground = z
        if rollout.terrain:
            ground, up = rollout.terrain.surface(x, y)
            above_ground = (z - ground) * up[:, 2]
        depths.append(foot.radius - above_ground)
    return np.array(depths)


def _centre_of(rollout: Rollout, foot: Foot) -> Floats:
    recorded = rollout.samples.foot_position
    if recorded is not None:
        return recorded[:, rollout.robot.feet.index(foot)]
    return rollout.poses[foot.body].point(foot.centre)


def _small_turns(rotations: Floats) -> Floats:
    """(interval, 3): the rotation vector from each matrix to the next, to first order."""
    undone = rotations[:-1].transpose(0, 2, 1)
    turned = rotations[1:] @ undone
    skew = turned - turned.transpose(0, 2, 1)
    return skew[:, [2, 0, 1], [1, 2, 0]] / 2


def _upward(rollout: Rollout, points: Floats) -> Floats:
    """The ground's normal beneath each point."""
    if not rollout.terrain:
        return _STRAIGHT_UP
    x, y, _ = points.T
    _, normal = rollout.terrain.surface(x, y)
    return normal
