from dataclasses import replace

import numpy as np
import pytest
from helpers import ROOT, changed, quick_robot
from scipy.spatial.transform import Rotation
from strandbeest import StrandbeestError, load_design, load_terrain, simulate
from strandbeest.sim.engines.reduced import motion
from strandbeest.sim.engines.reduced.engine import ReducedEngine
from strandbeest.sim.engines.reduced.ground import distance_to_ground
from strandbeest.sim.measure import loop_gaps
from strandbeest.sim.rollout import Rollout
from strandbeest.sim.terrain.grid import Terrain

DESIGNS = [
    (),
    ("legs=12", "scale=1.3", "drive.rpm=40", "load.payload_g=200"),
    (
        "legs=16",
        "lengths.m=14",
        "lengths.h=66.5",
        "drive.rpm=35",
        "friction.ground=0.5",
        "feet.radius=7",
    ),
]


@pytest.mark.parametrize("settings", DESIGNS)
def test_with_tight_pins_it_walks_and_turns_as_mujoco_does(settings):
    design = changed(*settings)
    full, reduced = (
        simulate(design, engine, 6, pins="tight").figures for engine in ("mujoco", "reduced")
    )
    assert reduced.distance_m == pytest.approx(full.distance_m, rel=0.02)
    assert reduced.mean_torque_nm == pytest.approx(full.mean_torque_nm, rel=0.1)
    assert reduced.cost_of_transport == pytest.approx(full.cost_of_transport, rel=0.1)
    assert reduced.bob_mm == pytest.approx(full.bob_mm, rel=0.1, abs=0.2)
    assert reduced.max_loop_gap_mm is None and "no pin forces" in reduced.notes[0]
    full, reduced = (
        simulate(design, engine, 6, rpm=(design.rpm, design.rpm / 3), pins="tight").figures
        for engine in ("mujoco", "reduced")
    )
    assert reduced.yaw_deg == pytest.approx(full.yaw_deg, rel=0.05)


def test_it_takes_any_linkage():
    design = changed(f"linkage={ROOT / 'tests/data/four_bar.toml'}", "legs=16", "drive.rpm=20")
    full, reduced = (
        simulate(design, engine, 6, pins="tight", step_s=0.001).figures
        for engine in ("mujoco", "reduced")
    )
    assert reduced.distance_m == pytest.approx(full.distance_m, rel=0.02) and full.distance_m > 0.1
    assert reduced.mean_torque_nm == pytest.approx(full.mean_torque_nm, rel=0.1)


def test_it_falls_over_where_mujoco_does():
    design = changed(
        "drive.pin_phases_deg=[0,10]",
        "drive.side_offset_deg=0",
        "load.payload_g=1000",
        "drive.rpm=30",
    )
    assert [simulate(design, engine, 4).figures.upright for engine in ("mujoco", "reduced")] == [
        False,
        False,
    ]


def test_it_crosses_rough_ground_as_mujoco_does(design):
    grounds = [load_terrain("bumps", seed=seed) for seed in range(3)]
    full, reduced = (
        sum(simulate(design, e, 4, terrain=each).figures.distance_m for each in grounds)
        for e in ("mujoco", "reduced")
    )
    assert reduced == pytest.approx(full, rel=0.05)
    assert full < 0.97 * 3 * simulate(design, "reduced", 4).figures.distance_m, (
        "the ground is rough enough to matter"
    )


def test_its_joint_angles_close_every_loop(design):
    assert loop_gaps(simulate(design, "reduced", 2.5, rpm=(60, -45)).rollout).max() < 2e-5


def test_free_flight_keeps_energy_and_momentum(monkeypatch):
    """Summed body by body from the recorded motion, with none of the engine's tables."""
    design = changed("friction.joint_torque_nm=0", "friction.pin=0")
    robot = quick_robot(design)
    limp = replace(
        robot, motors=tuple(replace(motor, stall_torque=1e-12) for motor in robot.motors)
    )
    monkeypatch.setattr("strandbeest.sim.engines.contract.SMALLEST_STEP_S", 2e-5)
    engine = ReducedEngine(limp, step_s=2e-5)
    engine.coordinates[2] = 100
    engine.coordinates[motion.MOMENTUM : motion.VELOCITY] = [
        0.1,
        -0.2,
        0.4,
        0.004,
        -0.003,
        0.002,
        0.01,
        -0.007,
    ]
    rollout = Rollout(robot, None, "reduced", 2e-4, engine.step(np.zeros((3000, 2)), 10), 0, False)
    assert abs(rollout.samples.motor_angle[-1]).min() > 2 * np.pi
    energy, linear, about_origin, first_moment = 0, 0, 0, 0
    for body in robot.bodies:
        pose, mass = rollout.poses[body.name], body.inertia.mass
        centre = pose.point(body.inertia.centre) - [0, 0, 100]
        velocity, centre = (centre[10:] - centre[:-10]) / 2e-3, centre[5:-5]
        spin = (
            Rotation.from_matrix(
                pose.rotation[10:] @ pose.rotation[:-10].transpose(0, 2, 1)
            ).as_rotvec()
            / 2e-3
        )
        turning = np.einsum(
            "nij,jk,nlk,nl->ni", pose.rotation[5:-5], body.inertia.tensor, pose.rotation[5:-5], spin
        )
        energy += (
            mass * ((velocity**2).sum(axis=1) / 2 + 9.81 * centre[:, 2])
            + (spin * turning).sum(axis=1) / 2
        )
        linear, first_moment = linear + mass * velocity, first_moment + mass * centre
        about_origin += turning + mass * np.cross(centre, velocity)
    angles = rollout.samples.motor_angle
    energy += (
        robot.motors[0].armature / 2 * (((angles[10:] - angles[:-10]) / 2e-3) ** 2).sum(axis=1)
    )
    angular = about_origin - np.cross(first_moment, linear) / robot.mass
    fallen = np.outer(rollout.time[:-10], [0, 0, robot.mass * 9.81])
    assert np.ptp(linear + fallen, axis=0).max() < 1e-3 * np.linalg.norm(linear[0])
    assert np.ptp(angular, axis=0).max() < 0.02 * np.linalg.norm(angular[0])
    assert np.ptp(energy) < 0.005 * energy[0]


@pytest.mark.parametrize(("friction", "degrees"), [(0.1, 10), (0.05, 8), (0.3, 10)])
def test_on_a_slope_it_slides_or_holds_as_coulomb_says(friction, degrees):
    slope = np.radians(degrees)
    ground = Terrain(np.tile([[0], [6 * np.tan(slope)]], 2), 6, 6)
    rollout = simulate(
        changed(f"friction.ground={friction}"), "reduced", 1, rpm=0, terrain=ground
    ).rollout
    acceleration = 2 * np.polyfit(rollout.time, -rollout.base.position[:, 1] / np.cos(slope), 2)[0]
    assert acceleration == pytest.approx(
        max(0, 9.81 * (np.sin(slope) - friction * np.cos(slope))), abs=0.01
    )


def test_a_ball_meets_the_ground_where_the_other_engines_have_it():
    random = np.random.default_rng(0)
    terrain = Terrain(random.uniform(0, 0.08, (4, 6)), 3, 2)
    for x, y in random.uniform(-0.9, 0.9, (20, 2)):
        height, normal = terrain.surface(x, y)
        for lift in (0.002, -0.002):
            distance, up = distance_to_ground(
                terrain.heights, *terrain.cell, (x, y, height + lift), 0.005
            )
            assert (distance, *up) == pytest.approx((lift * normal[2], *normal))


def test_it_refuses_only_misalignment():
    with pytest.raises(StrandbeestError, match=r"joints\.frame-c is misaligned.*mujoco"):
        simulate(load_design(None, {"joints.frame-c.tilt_deg": 0.1}), "reduced")
    assert simulate(
        changed("feet.contact=hull", "joints.default.axial_play=0.5"), "reduced", 1
    ).figures.upright
