"""What every engine must do, for the walker and for the lizard."""

import threading
from dataclasses import fields, replace

import mujoco
import numpy as np
import pytest
from helpers import changed, quick_robot
from strandbeest import StrandbeestError
from strandbeest.errors import DivergedError
from strandbeest.robot.lizard import Creature, lizard_robot
from strandbeest.sim.engines.choose import ENGINES, engine_named
from strandbeest.sim.rollout import Samples

GRAVITY = 9.81
PAIRS = [(engine, "walker") for engine in ENGINES] + [("mujoco", "lizard"), ("pybullet", "lizard")]
STEP_S = 0.001


@pytest.fixture(scope="module")
def robots(design):
    return {"walker": quick_robot(design), "lizard": lizard_robot(Creature())}


@pytest.fixture(params=PAIRS, ids="-".join)
def new_engine(request, robots):
    name, creature = request.param
    engines = []

    def new():
        engines.append(engine_named(name)(robots[creature], step_s=STEP_S))
        return engines[-1]

    yield new
    for engine in engines:
        engine.close()


def commands(engine, count, share=1.0):
    """Different for each actuator: crank speeds in rad/s, or small angles."""
    robot = engine.robot
    speeds = np.linspace(3, 5, len(robot.motors))
    angles = np.linspace(-0.1, 0.1, len(robot.servos))
    return np.tile(share * np.concatenate([speeds, angles]), (count, 1))


def assert_same(first, second):
    for each in fields(Samples):
        np.testing.assert_array_equal(getattr(first, each.name), getattr(second, each.name))


def test_it_starts_upright_on_its_feet_with_every_joint_at_zero(new_engine):
    engine = new_engine()
    start = engine.state()
    assert start.base_position[0] == pytest.approx([0, 0, engine.robot.standing_height], abs=2e-4)
    assert start.base_quaternion[0] == pytest.approx([1, 0, 0, 0], abs=1e-6)
    assert abs(start.joint_position).max() < 1e-9
    assert not start.foot_force.any() and not start.motor_torque.any()


def test_it_gives_a_sample_for_each_command(new_engine):
    engine = new_engine()
    robot = engine.robot
    samples = engine.step(commands(engine, 7), steps_each=3)
    assert samples.base_position.shape == (7, 3)
    assert samples.joint_position.shape == (7, len(robot.joints))
    assert samples.motor_torque.shape == (7, len(robot.actuators))
    assert samples.foot_force.shape == (7, len(robot.feet), 3)
    assert samples.motor_angle == pytest.approx(samples.joint_position[:, robot.actuator_columns])
    assert engine.state().base_position[0] == pytest.approx(samples.base_position[-1])


def test_reset_repeats_a_run_exactly(new_engine):
    engine = new_engine()
    first = engine.step(commands(engine, 20), steps_each=5)
    engine.reset()
    assert_same(engine.step(commands(engine, 20), steps_each=5), first)


def test_reading_the_state_between_steps_changes_nothing(new_engine):
    engine = new_engine()
    at_once = engine.step(commands(engine, 20), steps_each=5)
    engine.reset()
    batches = []
    for _ in range(4):
        batches.append(engine.step(commands(engine, 5), steps_each=5))
        engine.state()
    assert_same(Samples.joined(batches), at_once)


def test_two_live_engines_do_not_disturb_each_other(new_engine):
    engine = new_engine()
    alone = engine.step(commands(engine, 10), steps_each=5)
    engine.reset()
    other = new_engine()
    batches = []
    for _ in range(5):
        other.step(commands(other, 2, share=-1), steps_each=5)
        batches.append(engine.step(commands(engine, 2), steps_each=5))
    assert_same(Samples.joined(batches), alone)
    other.close()
    other.close()
    assert np.isfinite(engine.step(commands(engine, 1)).base_position).all()


def test_the_ground_carries_its_weight(new_engine):
    engine = new_engine()
    standing = engine.step(commands(engine, 100, share=0), steps_each=10)
    upward = standing.foot_force[50:, :, 2].sum(axis=1).mean()
    assert upward == pytest.approx(engine.robot.mass * GRAVITY, rel=0.02)


def test_each_actuator_follows_its_own_command(new_engine):
    engine = new_engine()
    wanted = commands(engine, 1)[0]
    samples = engine.step(commands(engine, 150), steps_each=10)
    angles = samples.motor_angle
    if engine.robot.motors:
        assert (angles[-1] - angles[-101]) / 1.0 == pytest.approx(wanted, rel=0.02)
    else:  # a servo at rest is a spring, and gives way to its load
        stiffness = np.array([servo.stiffness for servo in engine.robot.servos])
        given_way = samples.motor_torque[-1] / stiffness
        assert angles[-1] + given_way == pytest.approx(wanted, abs=0.002)


@pytest.mark.parametrize("wrong", [[], [[0.0]], [0.0, 0.0], "nan"])
def test_a_command_of_the_wrong_shape_or_not_finite_is_refused(new_engine, wrong):
    engine = new_engine()
    with pytest.raises(StrandbeestError, match="finite numbers"):
        engine.step(commands(engine, 1) * np.nan if wrong == "nan" else wrong)


def test_the_reduced_engine_says_why_it_cannot_take_the_lizard(robots):
    with pytest.raises(StrandbeestError, match="two motors decide its whole pose"):
        engine_named("reduced")(robots["lizard"])


@pytest.mark.parametrize("name", ENGINES)
def test_a_motor_keeps_to_its_torque_speed_line_even_when_driven_backward(name):
    """It runs flat out and is then reversed. A DC motor gives stall × (voltage − speed / free)."""
    robot = quick_robot(changed("friction.pin=0")).with_tight_pins()
    # It must take many steps to stop, and in PyBullet only the legs' own inertia can see to that.
    bodies = [replace(body, inertia=body.inertia * 8) for body in robot.bodies]
    motors = [replace(motor, rotor_inertia=1e-10) for motor in robot.motors]
    robot = replace(robot, bodies=tuple(bodies), motors=tuple(motors))
    stall = motors[0].stall_torque
    free = motors[0].free_speed
    with engine_named(name)(robot, step_s=STEP_S / 2) as engine:
        targets = np.repeat([2 * free, -2 * free], [800, 60])
        samples = engine.step(np.column_stack([targets, targets]))
    speeds = np.gradient(samples.motor_angle, STEP_S / 2, axis=0)
    line = stall * (np.sign(targets)[:, None] - speeds / free)
    misses = abs(samples.motor_torque - line) / stall
    assert np.median(misses[100:800]) < 0.02
    backward = (targets[:, None] < 0) & (speeds > 0.2 * free)
    assert backward.sum() > 10
    assert np.median(misses[backward]) < 0.05
    assert np.median(samples.motor_torque[backward]) < -1.2 * stall


def test_only_the_mujoco_engine_that_diverges_reports_it(robots, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    healthy = engine_named("mujoco")(robots["walker"])
    sick = engine_named("mujoco")(robots["walker"])
    stepped = []
    thread = threading.Thread(target=lambda: stepped.append(healthy.step(commands(healthy, 300))))
    thread.start()
    sick.data.qvel[:] = 1e12
    with pytest.raises(DivergedError):
        sick.step(commands(sick, 5))
    thread.join()
    assert len(stepped) == 1
    healthy.step(commands(healthy, 5))
    sick.reset()
    sick.step(commands(sick, 5))
    assert mujoco.get_mju_user_warning() is None
    assert not list(tmp_path.iterdir()) and capfd.readouterr() == ("", "")


@pytest.mark.parametrize("name", ["mujoco", "reduced"])
def test_a_motor_gives_way_to_its_load_by_half_a_percent_at_the_stall(name, robots):
    """PyBullet's speed control is rigid."""
    motor = robots["walker"].motors[0]
    with engine_named(name)(robots["walker"], step_s=STEP_S) as engine:
        samples = engine.step(np.full((300, 2), 3.0), steps_each=10)
    speed = np.diff(samples.motor_angle[100:], axis=0).mean() / 0.01
    load_share = samples.motor_torque[100:].mean() / motor.stall_torque
    assert 3 - speed == pytest.approx(0.005 * motor.free_speed * load_share, rel=0.1)


@pytest.mark.parametrize("name", ["mujoco", "reduced"])
def test_a_rotors_inertia_counts_by_the_square_of_the_gear_ratio(name, robots):
    """This motor is so strong and heavy that the legs hardly count. PyBullet has no rotors."""
    robot = robots["walker"]
    motors = tuple(replace(each, stall_torque=10, rotor_inertia=2e-4) for each in robot.motors)
    with engine_named(name)(replace(robot, motors=motors), step_s=STEP_S) as engine:
        samples = engine.step(np.full((11, 2), 3.0), steps_each=10)
    speeds = np.diff(samples.motor_angle, axis=0).mean(axis=1) / 0.01
    acceleration = (speeds[-1] - speeds[0]) / 0.09
    assert samples.motor_torque.mean() / acceleration == pytest.approx(2e-4 * 150**2, rel=0.02)
