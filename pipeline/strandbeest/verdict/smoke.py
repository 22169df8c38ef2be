"""A build's last stage: does the URDF that it wrote walk?"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from strandbeest.design.design import Design
from strandbeest.robot.formats.read_urdf import read_urdf
from strandbeest.robot.robot import Robot
from strandbeest.sim.engines.bullet import HOW_TO_INSTALL, MOST_JOINTS, has_pybullet
from strandbeest.sim.engines.choose import engine_named
from strandbeest.sim.engines.contract import Engine
from strandbeest.sim.rollout import Rollout
from strandbeest.verdict.attempt import AS_BUILT, IN_STEP, Attempt, attempt
from strandbeest.verdict.failures import Check, Failure
from strandbeest.verdict.outcome import Smoke

Share = Callable[[float], None] | None
"""Told the share of a walk that is done."""


def smoke_run(
    design: Design, robot: Robot, urdf_path: Path, progress: Share = None
) -> tuple[Smoke, Rollout]:
    """`robot` is what the file should hold: a loop that the file leaves open is still noticed."""
    obstacle = _obstacle_to_pybullet(robot)
    if obstacle:
        judged = _without_pybullet(design, robot, urdf_path, progress)
        judged = judged.noted(
            f"The PyBullet stage did not run, so MuJoCo alone judged this walk. {obstacle}"
        )
    else:
        judged = _with_pybullet(design, robot, urdf_path, progress)
    return judged.outcome(), replace(judged.rollout, robot=robot)


def _obstacle_to_pybullet(robot: Robot) -> str | None:
    hinges = sum(joint.kind == "hinge" for joint in robot.joints)
    if hinges > MOST_JOINTS:
        return f"The model has {hinges} hinges, and PyBullet holds {MOST_JOINTS}."
    if not has_pybullet():
        return f"PyBullet is not installed. {HOW_TO_INSTALL}"
    return None


def _with_pybullet(design: Design, robot: Robot, urdf_path: Path, progress: Share) -> Attempt:
    """PyBullet's solver stops short on hard landings, so a failure needs MuJoCo to fail it too."""
    from strandbeest.sim.engines.bullet.engine import PybulletEngine

    engine = PybulletEngine(robot, urdf_path=urdf_path)
    first = _judged(design, engine, progress)
    if not first.failures:
        return first
    written = read_urdf(urdf_path)
    if not _closes_every_loop(written=written, robot=robot):
        return first
    second = _in_mujoco(design, robot=robot, written=written, progress=progress)
    if second.failures:
        shared = [each for each in first.failures if each.check in second.failed_checks]
        confirmed = replace(first, failures=shared or first.failures)
        return confirmed.noted("It fails in MuJoCo too.")
    causes = " ".join(failure.cause for failure in first.failures)
    return second.noted(
        f"These figures are MuJoCo's, which does not confirm what PyBullet found: {causes}"
    )


def _without_pybullet(design: Design, robot: Robot, urdf_path: Path, progress: Share) -> Attempt:
    written = read_urdf(urdf_path)
    judged = _in_mujoco(design, robot=robot, written=written, progress=progress)
    if not _closes_every_loop(written=written, robot=robot):
        left_open = Failure(
            check=Check.LOOPS,
            cause="A loop opened.",
            advice="The model does not close it.",
        )
        judged = replace(judged, failures=[left_open, *judged.failures])
    return judged


def _in_mujoco(design: Design, robot: Robot, written: Robot, progress: Share) -> Attempt:
    with_meshes = replace(written, meshes=robot.meshes)
    engine = engine_named("mujoco")(with_meshes)
    return _judged(design, engine, progress)


def _closes_every_loop(written: Robot, robot: Robot) -> bool:
    closed = [closure.name for closure in written.closures]
    wanted = [closure.name for closure in robot.closures]
    return closed == wanted


def _judged(design: Design, engine: Engine, progress: Share) -> Attempt:
    """Sides out of step scuff unevenly, and that steers. The offset is only a starting condition.

    So straightness is judged again with the sides in step, where only a fault can turn the machine.
    """
    with engine:
        first = attempt(design, engine, AS_BUILT, progress)
        if first.failed_checks != [Check.STRAIGHT]:
            return first
        engine.reset()
        again = attempt(design, engine, IN_STEP, progress)
    if Check.STRAIGHT in again.failed_checks:
        return first
    apart = abs(first.walk.yaw_drift_deg_per_10s)
    in_step = abs(again.walk.yaw_drift_deg_per_10s)
    return replace(first, failures=[]).noted(
        f"With its sides {design.side_offset_deg:g}° apart it veers {apart:.0f}° in 10 s. "
        f"With them in step it walks straight: {in_step:.1f}° in 10 s."
    )
