"""strandbeest climb"""

from dataclasses import asdict

import typer

from strandbeest.cli.inputs import design_from
from strandbeest.cli.options import AsJson, DesignPath, Engine, Settings
from strandbeest.cli.printing import print_json
from strandbeest.cli.progress import shown_progress


def climb(
    design: DesignPath = None,
    settings: Settings = None,
    engine: Engine = "mujoco",
    as_json: AsJson = False,
) -> None:
    """Find the steepest slope and the highest step that a design walks up."""
    from strandbeest.sim.climb import climb as find_limits

    checked = design_from(design, settings)
    with shown_progress() as progress:
        limits = find_limits(checked, engine=engine, progress=progress)
    for note in limits.notes:
        typer.echo(note, err=True)
    if as_json:
        print_json(asdict(limits))
        return
    print(
        f"In simulation it climbs a slope of {limits.slope_deg}° and a step of {limits.step_mm} mm."
    )
