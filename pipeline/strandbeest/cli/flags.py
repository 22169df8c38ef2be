"""How the command line spells the arguments that the library's errors mention."""

from strandbeest.errors import Argument

_FLAGS = {
    "band_mm": "--band",
    "fit_mm": "--fit",
    "hole_error_mm": "--hole-error",
    "length_error_mm": "--length-error",
    "relief_mm": "--relief",
    "size_mm": "--size",
    "speed_m_s": "--speed",
    "step_s": "--step",
    "turn_radius_m": "--turn-radius",
    "walls": "--wall",
    "waypoints_m": "--waypoint",
}
"""Any other argument has its own name as its option."""


def as_option(argument: Argument) -> str:
    flag = _FLAGS.get(argument.name, f"--{argument.name}")
    if argument.value is None:
        return flag
    return f"{flag} {argument.shown_value}"
