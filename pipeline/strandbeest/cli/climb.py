"""strandbeest climb"""

from dataclasses import asdict

from strandbeest.cli import common
from strandbeest.cli.common import AsJson, DesignPath, Engine, Settings


def climb(
    design: DesignPath = None,
    settings: Settings = None,
    engine: Engine = "mujoco",
    as_json: AsJson = False,
) -> None:
    """Find the steepest slope and the highest step that a design walks up."""
    from strandbeest.sim import climb

    checked = common.design_from(design, settings)
    with common.shown_progress() as progress:
        limits = climb.climb(checked, engine, progress)
    if as_json:
        common.print_json(asdict(limits))
    else:
        print(
            f"In simulation it climbs a slope of {limits.slope_deg}° and a step of {limits.step_mm} mm."
        )
