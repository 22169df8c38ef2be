"""The figures of a walk in the reduced engine."""

from typing import Any

import pyarrow as pa

from strandbeest.design.design import Design
from strandbeest.errors import StrandbeestError
from strandbeest.kit.layout.machine import lay_out
from strandbeest.kit.plan.plan import plan_kit
from strandbeest.search.sweep.designs import Columns, row_changes
from strandbeest.search.sweep.job import OK, Job, Measured, failure, rows_table
from strandbeest.sim.engines.reduced.engine import ReducedEngine
from strandbeest.sim.figures import body_figures, stall_note
from strandbeest.sim.run import run
from strandbeest.sim.simulate import crank_speeds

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
            rows.append(walk(job.design(row_changes(columns, row)).checked(), job))
        except StrandbeestError as error:
            rows.append(failure(error))
    return Measured(rows_table(rows, FIGURES))


def walk(design: Design, job: Job) -> dict[str, Any]:
    engine = ReducedEngine(
        lay_out(design, plan_kit(design).rounded(_GRAIN_MM)), job.terrain, job.step_s or _STEP_S
    )
    speeds = crank_speeds(design, None)
    rollout = run(engine, lambda _: speeds, job.seconds, control_s=job.seconds)
    figures = body_figures(rollout)
    status, reason = OK, " ".join(figures.notes)
    if not figures.upright:
        status, reason = "falls", "It fell over."
    elif figures.left_map:
        status, reason = "left the map", figures.notes[0]
    elif stalled := stall_note(rollout, speeds):
        status, reason = "stalls", stalled
    return {"status": status, "reason": reason} | {name: getattr(figures, name) for name in FIGURES}
