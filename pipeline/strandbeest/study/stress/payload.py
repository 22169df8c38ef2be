"""The largest payload that a design still walks with."""

import numpy as np

from strandbeest.design.design import Design
from strandbeest.design.load import change_design
from strandbeest.errors import StrandbeestError
from strandbeest.sim.climb import largest
from strandbeest.sim.simulate import simulate
from strandbeest.sim.smoke import SLOWEST_SHARE

_STEP_G = 50
_MOST_G = 10_000
_TURNS = 2


def motors_payload_g(design: Design, most_g: float) -> int:
    """Up to `most_g`, and to the step below: upright in MuJoCo, at the speed that the smoke run asks for."""

    def walks(steps: int) -> bool:
        loaded = change_design(design, {"load.payload_g": steps * _STEP_G, "feet.contact": "sphere"})
        try:
            run = simulate(loaded, seconds=_TURNS * 60 / design.file.drive.rpm)
        except StrandbeestError:
            return False
        keeps_up = run.rollout.samples.motor_angle[-1].min() >= SLOWEST_SHARE * _TURNS * 2 * np.pi
        return bool(keeps_up) and run.figures.upright and not run.figures.shoes_bottom_out

    return _STEP_G * largest(walks, int(min(most_g, _MOST_G)) // _STEP_G + 1, lambda _: None)
