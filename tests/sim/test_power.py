"""Motors and battery, against their data sheets and Ohm's law."""

import numpy as np
import pytest
from helpers import changed, quick_robot
from hypothesis import given
from hypothesis import strategies as st
from strandbeest import StrandbeestError, simulate
from strandbeest.catalogue.motors import MOTORS
from strandbeest.robot.actuators import Battery
from strandbeest.sim.power import draw_of

FREE_SPEED = 90 * np.pi / 30


@pytest.mark.parametrize(("torque", "speed", "amps"), [(0, FREE_SPEED, 0.04), (0.108, 0.05, 0.36)])
def test_a_motor_draws_what_its_data_sheet_says(torque, speed, amps):
    robot = quick_robot(changed("battery.resistance_ohm=0"))
    draw = draw_of(robot, np.full((1, 2), torque), np.full((1, 2), speed))
    assert draw.motor_current == pytest.approx(amps)
    assert draw.battery_current == pytest.approx(2 * amps, rel=0.01), "both are at a full 6 V"
    assert draw.lasts == pytest.approx(0.6 * 3600 / (2 * amps), rel=0.01)


@given(st.floats(3.5, 9), st.floats(0, 3), st.floats(0, 0.99))
def test_a_battery_sags_by_ohms_law(volts, ohms, share):
    power = share * volts**2 / (4 * max(ohms, 0.1))
    amps = Battery(volts, ohms, charge=1).current_for(power)
    assert (volts - ohms * amps) * amps == pytest.approx(power, abs=1e-9)


def test_a_sagging_battery_weakens_the_motors():
    """At the stall each takes 6 V / (16.7 + 2 × 3 ohms), of which 0.04 A gives no torque."""
    motor = quick_robot(changed("battery.resistance_ohm=3")).motors[0]
    amps = 6 / (6 / 0.36 + 2 * 3)
    assert motor.stall_torque == pytest.approx(0.108 * (amps - 0.04) / 0.32)
    fresh, flat = (
        simulate(changed(f"battery.voltage_v={volts}", "drive.rpm=55"), "reduced", 4).figures
        for volts in (6, 3.8)
    )
    assert fresh.reached_rpm == pytest.approx(55, rel=0.01) and flat.reached_rpm < 48


@pytest.mark.parametrize("engine", ["mujoco", "reduced"])
def test_the_energy_is_the_shafts_work_and_the_losses(design, engine):
    walk = simulate(design, engine, 4).figures
    amps = walk.motor_current_a
    back_emf = (6 - 0.04 * 6 / 0.36) * walk.reached_rpm / 90
    shafts_w = walk.cost_of_transport * walk.mass_g * 9.81e-3 * walk.distance_m / walk.seconds
    lost_w = 2 * (amps**2 * 6 / 0.36 + 0.04 * back_emf)
    gears_share = 0.108 / 0.32 * FREE_SPEED / (6 - 0.04 * 6 / 0.36)
    watts = shafts_w / gears_share + lost_w
    assert walk.energy_j_per_m * walk.distance_m / walk.seconds == pytest.approx(watts, rel=0.06)
    assert walk.runtime_min == pytest.approx(0.6 * 60 / walk.mean_current_a)
    assert 5.8 < walk.lowest_voltage_v < 6 - 0.5 * walk.mean_current_a


@pytest.mark.parametrize("linkage", ["jansen", "klann", "trotbot", "strider"])
def test_every_linkages_default_keeps_to_its_motors_limits(linkage):
    assert simulate(changed(f"linkage={linkage}"), seconds=3).figures.motor_warnings == []


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (("drive.motor=n20-150", "load.payload_g=800"), "should not run for long"),
        (("drive.motor=n20-298-hp", "friction.joint_torque_nm=0.012", "drive.rpm=20"), "gearbox"),
    ],
)
def test_a_motor_past_its_makers_limit_is_flagged(settings, words):
    assert words in " ".join(simulate(changed(*settings), "reduced", 5).figures.motor_warnings)


def test_a_battery_that_cannot_turn_the_motors_is_refused(tmp_path):
    thirsty = tmp_path / "thirsty.toml"
    text = MOTORS["tt-48"].read_text()
    thirsty.write_text(text.replace("0.16", "2").replace("stall_a = 1.5", "stall_a = 20"))
    with pytest.raises(StrandbeestError, match="cannot turn two"):
        simulate(changed(f"drive.motor={thirsty}", "battery.resistance_ohm=3"))
