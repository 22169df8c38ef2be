"""What drives a robot's joints. A command gives each actuator one target."""

from dataclasses import dataclass
from typing import Any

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
class Motor:
    """A DC gearmotor under speed control. Its target is a speed, in rad/s."""

    name: str
    joint: str
    stall_torque: float
    free_speed: float
    gear_ratio: float
    rotor_inertia: float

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
