import mujoco
import numpy as np
import pytest
from helpers import ROOT, cli_json
from strandbeest import (
    StrandbeestError,
    lizard_gait,
    load_design,
    load_terrain,
    simulate,
    walker_gait,
)
from strandbeest.robot.lizard import Creature, lizard_robot, load_creature
from strandbeest.search.gait.filters import Filters, gait_figures
from strandbeest.search.gait.lizard import Lizard
from strandbeest.sim.rollout import Rollout, Samples

ROBOT = lizard_robot(Creature())
TIME = np.arange(1601) * 0.005


def posed(x=TIME, y=0 * TIME, z=0.55 + 0 * TIME, **angles):
    """A motion made up by hand, with a period of 1 s."""
    joints = np.column_stack([angles.get(joint.name, 0 * TIME) for joint in ROBOT.joints])
    nothing, level = np.zeros((len(TIME), 0)), np.tile([1.0, 0, 0, 0], (len(TIME), 1))
    samples = Samples(np.column_stack([x, y, z]), level, nothing, nothing, nothing, joints, None)
    return Rollout(ROBOT, None, "none", 0.005, samples, 0, False)


def test_the_lizard_has_the_studys_masses_and_a_file_changes_them(tmp_path):
    assert (ROBOT.mass, len(ROBOT.joints), len(Lizard(Creature()).parameters)) == (
        pytest.approx(126),
        20,
        31,
    )
    assert load_creature(ROOT / "examples/lizard.toml") == Creature()
    (tmp_path / "heavy.toml").write_text("[Tail]\nMass = 13")
    assert lizard_robot(load_creature(tmp_path / "heavy.toml")).mass == pytest.approx(136)
    (tmp_path / "bad.toml").write_text("[tail]\nmas = 13")
    with pytest.raises(StrandbeestError, match="Did you mean mass"):
        load_creature(tmp_path / "bad.toml")


def test_stability_error_is_nil_for_a_periodic_motion_and_exact_for_a_drifting_one():
    assert gait_figures(posed(tail_turn=np.sin(2 * np.pi * TIME)), 1)["stability_error_m"] < 1e-12
    distance = np.sqrt(
        0.5**2 + 0.75**2 + 2 * 0.5 * 0.75 * np.cos(0.1 * TIME[800:])
    )  # to the tail, one of ten parts
    expected = np.sqrt(np.mean((distance[200:] - distance[:-200]) ** 2) / 10)
    assert gait_figures(posed(tail_turn=0.1 * TIME), 1)["stability_error_m"] == pytest.approx(
        expected, rel=0.01
    )


@pytest.mark.parametrize(
    ("motion", "caught"),
    [
        ({"x": 0.5 * TIME}, "speed_m_s"),
        ({"z": 0.55 - 0.3 * (TIME[100] == TIME)}, "lowest_body_m"),
        ({"y": 0.3 * TIME}, "straightness"),
        ({"z": 0.55 + 0.1 * np.sin(2 * np.pi * TIME)}, "flight_share"),
        ({"z": 0.6 + 0 * TIME}, "duty"),
        ({"head_lift": -1.4 + 0 * TIME}, "clearance_m"),
    ],
)
def test_each_filter_catches_its_fault(motion, caught):
    filters = Filters(0.9, 0.3, 5, 0.05, 0.35, 0.03, 0.15, 0)
    gliding = posed(z=0.549 + 0 * TIME)
    assert set(filters.shortfalls(gait_figures(gliding, 1))) == {"foot_lift_m", "slip_share"}, (
        "it drags its feet"
    )
    assert caught in filters.shortfalls(gait_figures(posed(**motion), 1))


def test_a_circle_is_straight_only_along_its_own_radius():
    circling = posed(x=5 * np.sin(TIME / 5), y=5 - 5 * np.cos(TIME / 5))
    along, against = (gait_figures(circling, 1, radius) for radius in (5, -5))
    assert (
        along["speed_m_s"] == pytest.approx(1)
        and along["straightness"] > 1000
        and against["straightness"] < 5
    )


def test_the_lizard_trots_alike_in_both_engines():
    lizard = Lizard(Creature())
    trot = {name: start for name, (_, start, _) in lizard.parameters.items()}
    ours, theirs = (gait_figures(*lizard.move(trot, *how)) for how in ((), (0.001, "pybullet")))
    assert (
        theirs["speed_m_s"] == pytest.approx(ours["speed_m_s"], rel=0.1) and ours["speed_m_s"] > 0.5
    )


@pytest.mark.slow
def test_a_found_gait_replays_in_plain_mujoco(tmp_path):
    summary = cli_json("gait", "lizard", "--budget", 1000, "--out", tmp_path)
    data = mujoco.MjData(model := mujoco.MjModel.from_xml_path(str(tmp_path / "lizard.xml")))
    feet, places, touching = [model.geom(f"{foot.body}_contact").id for foot in ROBOT.feet], [], []
    for data.ctrl[:] in np.loadtxt(tmp_path / "controls.csv", delimiter=","):
        mujoco.mj_step(model, data)
        places.append(data.qpos[:3].copy())
        touching.append(np.isin(feet, data.contact.geom))
    half = len(places) // 2
    assert (places[-1][0] - places[half][0]) / (data.time / 2) == pytest.approx(
        summary["speed_m_s"], rel=0.01
    )
    assert (
        summary["speed_m_s"] >= 1
        and summary["stability_error_m"] < 1e-3
        and summary["filters_passed"]
    )
    assert np.mean(touching[half:], axis=0).min() >= 0.35 and np.any(touching[half:], axis=1).all()


def test_a_speed_that_nothing_reaches_is_named_and_nothing_is_written(tmp_path):
    with pytest.raises(StrandbeestError, match="speed_m_s, at 40, rejects the most"):
        lizard_gait(tmp_path, budget=70, speed_m_s=40, jobs=1)
    assert not (tmp_path / "lizard.xml").exists()


@pytest.mark.slow
def test_the_walkers_gait_does_at_least_as_well_on_its_ground(design, tmp_path):
    ground = load_terrain("bumps", relief_mm=10)
    summary = walker_gait(design, tmp_path, terrain=ground, budget=100)
    own, found = (
        simulate(each, terrain=ground).figures
        for each in (design, load_design(tmp_path / "best.toml"))
    )
    assert summary["filters_passed"] and found.distance_m >= own.distance_m
    assert summary["stability_error_m"] <= summary["start"]["stability_error_m"]
