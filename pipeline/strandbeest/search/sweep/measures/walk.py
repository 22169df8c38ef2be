"""The figures of a walk in the reduced engine."""

from typing import Any

import pyarrow as pa

from strandbeest.design.design import Design
from strandbeest.errors import StrandbeestError
from strandbeest.kit.assemble import at_largest_that_fits
from strandbeest.kit.checks.quick import require_buildable
from strandbeest.kit.kit import Kit
from strandbeest.kit.layout.machine import lay_out
from strandbeest.kit.plan.plan import Plan, plan_kit
from strandbeest.robot.walker.walker import bare_robot
from strandbeest.search.sweep.designs import Columns, row_changes, row_count
from strandbeest.search.sweep.job import OK, Job, Measured, failure, rows_table
from strandbeest.sim.engines.reduced.engine import ReducedEngine
from strandbeest.sim.measure import body_figures, stall_note
from strandbeest.sim.model import crank_speeds
from strandbeest.sim.run import run
from strandbeest.sim.simulate import SECONDS
from strandbeest.sim.terrain.grid import Terrain

_NUMBERS = (
    "mass_g",
    "distance_m",
    "yaw_deg",
    "bob_mm",
    "mean_torque_nm",
    "peak_torque_nm",
    "cost_of_transport",
    "energy_j_per_m",
    "mean_current_a",
    "runtime_min",
    "reached_rpm",
)
FIGURES = dict.fromkeys(_NUMBERS, pa.float64()) | {"upright": pa.bool_()}
_GRAIN_MM = 2.0
"""Parts are weighed at sizes rounded to this. The motion uses the exact lengths."""


def measure(job: Job, columns: Columns) -> Measured:
    rows = []
    for row in range(row_count(columns)):
        try:
            design = job.design(row_changes(columns, row)).checked()
            rows.append(walk(design, terrain=job.terrain, seconds=job.seconds, step_s=job.step_s))
        except StrandbeestError as error:
            rows.append(failure(error))
    return Measured(rows_table(rows, FIGURES))


def walk(
    design: Design,
    terrain: Terrain | None = None,
    seconds: float = SECONDS,
    step_s: float | None = None,
) -> dict[str, Any]:
    """One design's row of the table: its `status`, its `reason` and, if it is ok, the `FIGURES`."""
    plan, kit = at_largest_that_fits(design, _plan_and_rough_kit)
    require_buildable(kit.design, plan)
    robot = bare_robot(kit)
    speeds = crank_speeds(design)
    engine = ReducedEngine(robot, terrain, step_s)
    rollout = run(engine, lambda _: speeds, seconds, control_s=seconds)
    figures = body_figures(rollout)
    if not figures.upright:
        return {"status": "falls", "reason": "It fell over.", "upright": False}
    if figures.left_map:
        return {"status": "left the map", "reason": figures.notes[0], "upright": True}
    stalled = stall_note(rollout, speeds)
    if stalled:
        return {"status": "stalls", "reason": stalled, "upright": True}
    row = {name: getattr(figures, name) for name in FIGURES}
    return {"status": OK, "reason": " ".join(figures.notes + figures.motor_warnings)} | row


def _plan_and_rough_kit(design: Design) -> tuple[Plan, Kit]:
    plan = plan_kit(design)
    return plan, lay_out(design, plan.rounded(_GRAIN_MM))
