"""What drives a robot's joints. A command gives each actuator one target."""

from dataclasses import dataclass
from typing import Any

import numpy as np

_CREEP_RAD_S = 0.05
"""Below this speed a motor counts as standing, and its own friction fades to nothing."""
_FULL_TORQUE_BAND = 0.005
"""A speed controller gives full torque when it is this share of the free speed off its target."""


def motor_torque_range(stall_torque: float, free_speed: float, speed: Any) -> tuple[Any, Any]:
    """A DC motor's torque at `speed`, under full voltage backward and forward.

    The back-EMF takes from a torque along the motion, and adds to one against it. So a motor that
    is driven backward resists with more than its stall torque.
    """
    back_emf = speed / free_speed
    return stall_torque * (-1 - back_emf), stall_torque * (1 - back_emf)


@dataclass(frozen=True)
class Battery:
    voltage: float
    """With no load."""
    resistance: float
    charge: float
    """In coulombs."""

    def current_for(self, power: Any) -> Any:
        """What it must give for its terminals to deliver `power`, as its voltage sags."""
        spare = np.maximum(self.voltage**2 - 4 * self.resistance * power, 0)
        return 2 * power / (self.voltage + np.sqrt(spare))


@dataclass(frozen=True)
class Winding:
    """A gearmotor's electrical side, as its output shaft sees it."""

    resistance: float
    free_current: float
    """What its own brushes and gears take."""
    torque_per_amp: float
    volts_per_speed: float
    continuous_current: float
    """The most that its maker advises running at."""
    gearbox_torque: float
    """The most that its gears may ever carry. It is infinite if that is not known."""

    def current(self, torque: Any, speed: Any) -> Any:
        turning = np.clip(speed / _CREEP_RAD_S, -1, 1)
        return torque / self.torque_per_amp + self.free_current * turning

    def voltage(self, current: Any, speed: Any) -> Any:
        return self.resistance * current + self.volts_per_speed * speed

    def line_on(self, battery: Battery, motors: int) -> tuple[float, float]:
        """Its stall torque and free speed, where that many like it all draw on the battery."""
        resistance = self.resistance + motors * battery.resistance
        spare_voltage = battery.voltage - resistance * self.free_current
        stall_torque = self.torque_per_amp * spare_voltage / resistance
        return stall_torque, spare_voltage / self.volts_per_speed


@dataclass(frozen=True)
class Motor:
    """A DC gearmotor under speed control. Its target is a speed, in rad/s.

    Its stall torque and free speed are those that it has on the robot's battery.
    """

    name: str
    joint: str
    stall_torque: float
    free_speed: float
    gear_ratio: float
    rotor_inertia: float
    winding: Winding | None = None

    @property
    def armature(self) -> float:
        """The rotor's inertia as the output shaft feels it."""
        return self.rotor_inertia * self.gear_ratio**2

    @property
    def speed_band(self) -> float:
        """The error in speed at which the controller asks for the stall torque."""
        return _FULL_TORQUE_BAND * self.free_speed

    @property
    def speed_gain(self) -> float:
        """The controller's torque for each rad/s of error."""
        return self.stall_torque / self.speed_band

    def torque_range(self, speed: Any) -> tuple[Any, Any]:
        """The least and the most torque that it can give at `speed`."""
        return motor_torque_range(self.stall_torque, self.free_speed, speed)


@dataclass(frozen=True)
class Servo:
    """A spring and a damper toward its target, which is an angle in radians."""

    joint: str
    stiffness: float
    damping: float
    most_torque: float

    @property
    def name(self) -> str:
        return self.joint
