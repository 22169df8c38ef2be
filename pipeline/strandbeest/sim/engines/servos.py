"""Running a robot whose joints follow a table of wanted angles, on flat ground.

A row of `controls` is one step. Each value is the wanted angle plus the wanted rate times damping over stiffness, so a
servo that aims at it gives just the torque that the two errors call for.
"""

import time
from functools import lru_cache

import mujoco
import numpy as np
from mujoco import rollout

from strandbeest.arrays import Floats
from strandbeest.files.scratch import scratch_folder
from strandbeest.robot.robot import Robot
from strandbeest.robot.writers import mjcf, urdf
from strandbeest.sim.rollout import GRAVITY, Rollout, Samples


@lru_cache(maxsize=4)
def _compiled(robot: Robot, step_s: float) -> tuple[mujoco.MjModel, mujoco.MjData]:
    model = mujoco.MjModel.from_xml_string(mjcf(robot, step_s))
    return model, mujoco.MjData(model)


def follow_in_mujoco(robot: Robot, controls: Floats, step_s: float) -> Rollout:
    model, data = _compiled(robot, step_s)
    start, started = np.concatenate([[0], model.qpos0, np.zeros(model.nv)]), time.process_time()
    usual, warnings = mujoco.get_mju_user_warning(), list[str]()
    mujoco.set_mju_user_warning(warnings.append)
    try:
        states = np.vstack([start, rollout.rollout(model, data, start, controls)[0][0]])
    finally:
        mujoco.set_mju_user_warning(usual)
    positions = states[:, 1 : 1 + model.nq] * (np.nan if warnings else 1)
    joints = positions[:, [model.joint(joint.name).qposadr[0] for joint in robot.joints]]
    return _rollout(
        robot, "mujoco", step_s, positions[:, :7], joints, time.process_time() - started
    )


def follow_in_pybullet(robot: Robot, controls: Floats, step_s: float) -> Rollout:
    """The torques are explicit, and unstable at a step over 1 ms."""
    from strandbeest.sim.engines.bullet.engine import add_ground
    from strandbeest.sim.engines.bullet.library import pybullet

    on, started = {"physicsClientId": pybullet.connect(pybullet.DIRECT)}, time.process_time()
    add_ground(on["physicsClientId"], None)
    pybullet.setGravity(0, 0, -GRAVITY, **on)
    pybullet.setTimeStep(step_s, **on)
    with scratch_folder({"robot.urdf": urdf(robot).encode()}) as folder:
        flags = pybullet.URDF_USE_INERTIA_FROM_FILE | pybullet.URDF_IGNORE_VISUAL_SHAPES
        body = pybullet.loadURDF(
            str(folder / "robot.urdf"), (0, 0, robot.standing_height), flags=flags, **on
        )
    index = {pybullet.getJointInfo(body, n, **on)[1].decode(): n for n in range(len(robot.joints))}
    order = [index[servo.joint] for servo in robot.servos]
    pybullet.setJointMotorControlArray(
        body, order, pybullet.VELOCITY_CONTROL, forces=[0] * len(order), **on
    )
    pybullet.changeDynamics(body, -1, linearDamping=0, angularDamping=0, **on)
    from_inertial = pybullet.invertTransform(*pybullet.getDynamicsInfo(body, -1, **on)[3:5])
    stiffness, damping, most = np.array(
        [(each.stiffness, each.damping, each.most_torque) for each in robot.servos]
    ).T
    bases, joints = [], []
    for wanted in [*controls, controls[-1]]:
        angles, rates = np.array(
            [state[:2] for state in pybullet.getJointStates(body, order, **on)]
        ).T
        position, (*axis, w) = pybullet.multiplyTransforms(
            *pybullet.getBasePositionAndOrientation(body, **on), *from_inertial
        )
        bases.append((*position, w, *axis))
        joints.append(angles)
        torques = np.clip(stiffness * (wanted - angles) - damping * rates, -most, most)
        pybullet.setJointMotorControlArray(
            body, order, pybullet.TORQUE_CONTROL, forces=torques.tolist(), **on
        )
        pybullet.stepSimulation(**on)
    pybullet.disconnect(**on)
    return _rollout(
        robot, "pybullet", step_s, np.array(bases), np.array(joints), time.process_time() - started
    )


def _rollout(
    robot: Robot, engine: str, step_s: float, bases: Floats, joints: Floats, cpu_s: float
) -> Rollout:
    unrecorded = np.zeros((len(bases), 0))
    samples = Samples(bases[:, :3], bases[:, 3:], unrecorded, unrecorded, unrecorded, joints, None)
    return Rollout(robot, None, engine, step_s, samples, cpu_s, left_map=False)
