import json
import re
import shutil
import sys
from dataclasses import replace

import numpy as np
import pytest
from helpers import ROOT, changed, quick_robot
from strandbeest import StrandbeestError, load_pybullet
from strandbeest.files.scratch import scratch_folder
from strandbeest.robot.formats.writers import urdf
from strandbeest.sim.engines.bullet import SlidesMergedWarning
from strandbeest.sim.engines.bullet.library import pybullet
from strandbeest.sim.engines.mujoco.engine import MujocoEngine
from strandbeest.verdict.attempt import AS_BUILT, attempt
from strandbeest.verdict.failures import Check, failures_of
from strandbeest.verdict.outcome import Smoke
from strandbeest.verdict.smoke import smoke_run


def smoke(design, damage=lambda text: text):
    robot = quick_robot(design)
    with scratch_folder({"robot.urdf": damage(urdf(robot)).encode()}) as folder:
        return smoke_run(design, robot, folder / "robot.urdf")[0]


@pytest.fixture
def client():
    other = pybullet.connect(pybullet.DIRECT)  # so that ours is not the default client
    client = pybullet.connect(pybullet.DIRECT)
    plane = pybullet.createCollisionShape(pybullet.GEOM_PLANE, physicsClientId=client)
    pybullet.createMultiBody(0, plane, physicsClientId=client)
    yield client
    pybullet.disconnect(client)
    pybullet.disconnect(other)


def test_the_default_walker_walks(built):
    result = json.loads((built / "smoke.json").read_text())
    assert result["passed"] and result["crank_turns"] > 2
    assert result["travel_m"] / 2 == pytest.approx(0.148, rel=0.03)  # an independent prototype's


@pytest.mark.slow
def test_a_veer_that_comes_from_the_starting_offset_alone_is_reported_and_passes():
    result = smoke(changed("drive.side_offset_deg=30"))
    assert result.passed and "30° apart it veers" in result.notes[0]


@pytest.mark.slow
def test_a_failure_that_only_pybullet_finds_is_named_beside_mujocos_figures(design, monkeypatch):
    monkeypatch.setattr("strandbeest.verdict.failures.MOST_GAP_MM", 0.025)  # between the two
    result = smoke(design)
    assert result.passed and result.engine == "mujoco"
    assert "does not confirm what PyBullet found: A loop opened" in result.notes[-1]


@pytest.mark.slow
def test_sixteen_legs_walk_with_their_slides_merged():
    result = smoke(changed("legs=16"))
    assert result.passed, result
    assert "merged" in result.notes[0]


@pytest.mark.slow
def test_a_model_too_large_for_pybullet_is_judged_by_mujoco_and_says_so():
    linkage = next((ROOT / "tests").rglob("trotbot-heel-toe.toml"))
    result = smoke(changed(f"linkage={linkage}", "scale=1.5", "print.bed=[300,300]"))
    assert result.passed and result.engine == "mujoco"
    assert "PyBullet stage did not run" in result.notes[-1] and "122 hinges" in result.notes[-1]


@pytest.mark.parametrize(
    ("pattern", "replacement", "failure"),
    [
        (
            r'<drake:ball_constraint name="left1_f-ghi">.*?</drake:ball_constraint>',
            "",
            "A loop opened",
        ),
        (r'effort="0.108"', 'effort="0.005"', "A motor stalled"),
        (
            r'(<joint name="left_frame-crank".*?<axis xyz=)"0 1 0"',
            r'\1"0 -1 0"',
            "does not walk straight",
        ),
    ],
    ids=["open loop", "stalled motor", "reversed side"],
)
@pytest.mark.parametrize("has_pybullet", [True, False])
def test_a_planted_fault_fails(design, pattern, replacement, failure, has_pybullet, monkeypatch):
    if not has_pybullet:
        monkeypatch.setitem(sys.modules, "pybullet", None)
    result = smoke(
        design, lambda text: re.sub(pattern, replacement, text, count=1, flags=re.DOTALL)
    )
    assert not result.passed
    assert any(failure in reason for reason in result.failures), result


def test_a_moved_model_walks_in_a_users_own_script(built, client, tmp_path):
    folder = shutil.copytree(built / "model", tmp_path / "my modèl")
    walker = load_pybullet(folder / "robot.urdf", client, position=(1, 2, 0))
    walker.drive(6.28, 6.28)
    for _ in range(400):
        pybullet.stepSimulation(client)
    assert walker.base_pose()[0] == pytest.approx([1.074, 2, 0.096], abs=0.015)
    mass, _, principal = pybullet.getDynamicsInfo(walker.body, walker.links["left1_ghi"], client)[
        :3
    ]
    body = next(body for body in walker.robot.bodies if body.name == "left1_ghi")
    assert (mass, sum(principal)) == pytest.approx((body.inertia.mass, body.inertia.tensor.trace()))


def test_the_loader_says_when_it_merges_slides(client, tmp_path):
    (tmp_path / "robot.urdf").write_text(urdf(quick_robot(changed("legs=16"))))
    with pytest.warns(SlidesMergedWarning, match="146 joints"):
        assert len(load_pybullet(tmp_path / "robot.urdf", client).joints) == 98


def test_the_loader_names_what_is_wrong(built, client, tmp_path):
    with pytest.raises(StrandbeestError, match="Cannot read"):
        load_pybullet(tmp_path / "robot.urdf", client)
    shutil.copy(built / "model/robot.urdf", tmp_path)
    with pytest.raises(StrandbeestError, match="whole model folder"):
        load_pybullet(tmp_path / "robot.urdf", client)
    with pytest.raises(StrandbeestError, match="not connected"):
        load_pybullet(built / "model/robot.urdf", 99)


@pytest.mark.parametrize(
    ("fault", "check"),
    [
        ({"upright": False}, Check.UPRIGHT),
        ({"max_loop_gap_mm": 0.21}, Check.LOOPS),
        ({"crank_turns": 2.2}, Check.MOTORS),
        ({"shoes_bottom_out": True}, Check.SHOES),
        ({"yaw_drift_deg_per_10s": -3.1}, Check.STRAIGHT),
        ({"travel_m": 0.84, "predicted_travel_m": 1}, Check.TRAVEL),
        ({"travel_m": 1.16, "predicted_travel_m": 1}, Check.TRAVEL),
        ({"travel_m": float("nan")}, Check.TRAVEL),
    ],
)
def test_each_limit_fails_a_walk_that_is_just_past_it(design, built, fault, check):
    walk = Smoke(**json.loads((built / "smoke.json").read_text()) | fault)
    assert [each.check for each in failures_of(design, walk, turns=2.25)] == [check]


def test_a_slower_side_shows_in_the_speed_and_the_drift(design):
    """A walker that is made to circle turns at one rate, wherever in the run that is measured."""
    robot = quick_robot(design)
    left, right = robot.motors
    robot = replace(robot, motors=(replace(left, free_speed=0.7 * left.free_speed), right))
    with MujocoEngine(robot) as engine:
        found = attempt(design, engine, AS_BUILT, progress=None)
    rollout = found.rollout
    left_turns, right_turns = rollout.samples.motor_angle[-1] / (2 * np.pi)
    minutes = rollout.time[-1] / 60
    assert found.walk.reached_rpm == pytest.approx(left_turns / minutes, rel=0.03)
    assert right_turns / minutes == pytest.approx(60, rel=0.03), "it is not held back to match"
    overall = np.degrees(rollout.yaw[-1]) * 10 / rollout.time[-1]
    assert found.walk.yaw_drift_deg_per_10s == pytest.approx(overall, rel=0.15)
