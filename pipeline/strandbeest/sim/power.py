"""What a run asks of the motors and the battery."""

from dataclasses import dataclass

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.robot.actuators import Winding
from strandbeest.robot.robot import Robot
from strandbeest.units import MNM_PER_NM


@dataclass(frozen=True)
class Draw:
    """In SI units."""

    battery_current: float
    """Its mean."""
    power: float
    """From the battery's charge, so with what is lost inside it."""
    lowest_voltage: float
    lasts: float | None
    motor_current: float
    """The root mean square, in the motor that works harder."""


def draw_of(robot: Robot, torques: Floats, speeds: Floats) -> Draw:
    """From (sample, motor) arrays. The driver is taken to lose nothing, and to recover nothing."""
    winding = winding_of(robot)
    battery = robot.battery
    assert battery is not None
    currents = winding.current(torques, speeds)
    powers = currents * winding.voltage(currents, speeds)
    drawn = battery.current_for(np.maximum(powers, 0).sum(axis=1))
    mean = float(drawn.mean())
    return Draw(
        battery_current=mean,
        power=battery.voltage * mean,
        lowest_voltage=float(battery.voltage - battery.resistance * drawn.max()),
        lasts=battery.charge / mean if mean else None,
        motor_current=float(np.sqrt((currents**2).mean(axis=0).max())),
    )


def winding_of(robot: Robot) -> Winding:
    winding = robot.motors[0].winding
    assert winding is not None
    return winding


def overheating(winding: Winding, current: float) -> str | None:
    if current <= winding.continuous_current:
        return None
    return (
        f"A motor draws {current:.3f} A, and should not run for long at over "
        f"{winding.continuous_current:.3f}."
    )


def overtorque(winding: Winding, peak_torque: float) -> str | None:
    if peak_torque <= winding.gearbox_torque:
        return None
    return (
        f"A motor gives {peak_torque * MNM_PER_NM:.0f} mN·m at its peak, and its gearbox should "
        f"never carry over {winding.gearbox_torque * MNM_PER_NM:.0f}."
    )
