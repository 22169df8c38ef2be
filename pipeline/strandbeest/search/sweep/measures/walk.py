"""The figures of a walk in the reduced engine."""

from typing import Any

import pyarrow as pa

from strandbeest.design.design import Design
from strandbeest.errors import StrandbeestError
from strandbeest.kit.layout.machine import lay_out
from strandbeest.kit.plan.plan import plan_kit
from strandbeest.robot.walker.walker import bare_robot
from strandbeest.search.sweep.designs import Columns, row_changes
from strandbeest.search.sweep.job import OK, Job, Measured, failure, rows_table
from strandbeest.sim.engines.reduced.engine import ReducedEngine
from strandbeest.sim.measure import body_figures, stall_note
from strandbeest.sim.run import run
from strandbeest.sim.simulate import SECONDS, crank_speeds
from strandbeest.sim.terrain.grid import Terrain

_NUMBERS = (
    "mass_g",
    "distance_m",
    "yaw_deg",
    "bob_mm",
    "mean_torque_nm",
    "peak_torque_nm",
    "cost_of_transport",
)
FIGURES = dict.fromkeys(_NUMBERS, pa.float64()) | {"upright": pa.bool_()}
_STEP_S = 0.0025
_GRAIN_MM = 2.0
"""Parts are weighed at sizes rounded to this. The motion uses the exact lengths."""


def measure(job: Job, columns: Columns) -> Measured:
    rows = []
    for row in range(len(next(iter(columns.values())))):
        try:
            rows.append(
                walk(
                    job.design(row_changes(columns, row)).checked(),
                    job.terrain,
                    job.seconds,
                    job.step_s,
                )
            )
        except StrandbeestError as error:
            rows.append(failure(error))
    return Measured(rows_table(rows, FIGURES))


def walk(
    design: Design,
    terrain: Terrain | None = None,
    seconds: float = SECONDS,
    step_s: float | None = None,
) -> dict[str, Any]:
    robot = bare_robot(lay_out(design, plan_kit(design).rounded(_GRAIN_MM)))
    speeds = crank_speeds(design)
    engine = ReducedEngine(robot, terrain, step_s or _STEP_S)
    rollout = run(engine, lambda _: speeds, seconds, control_s=seconds)
    figures = body_figures(rollout)
    status, reason = OK, " ".join(figures.notes)
    if not figures.upright:
        status, reason = "falls", "It fell over."
    elif figures.left_map:
        status, reason = "left the map", figures.notes[0]
    elif stalled := stall_note(rollout, speeds):
        status, reason = "stalls", stalled
    return {"status": status, "reason": reason} | {name: getattr(figures, name) for name in FIGURES}
