"""A whole kit for each design, with all of its checks."""

import pyarrow as pa

from strandbeest.build.stages import make_build
from strandbeest.errors import StrandbeestError
from strandbeest.kit.assemble import make_kit
from strandbeest.search.sweep.designs import Columns, row_changes
from strandbeest.search.sweep.job import OK, Job, Measured, failure, rows_table

_NUMBERS = (
    "mass_g",
    "printed_mass_g",
    "distance_m",
    "yaw_deg",
    "bob_mm",
    "max_loop_gap_mm",
    "mean_torque_nm",
)
FIGURES = dict.fromkeys((*_NUMBERS, "cost_of_transport"), pa.float64()) | {"upright": pa.bool_()}


def measure(job: Job, columns: Columns) -> Measured:
    rows, kits = [], {}
    for row in range(len(next(iter(columns.values())))):
        try:
            design = job.design(row_changes(columns, row)).checked()
            kits[row] = build = make_build(make_kit(design))
        except StrandbeestError as error:
            rows.append(failure(error))
            continue
        status = OK if build.smoke.passed else "fails smoke"
        rows.append(
            build["smoke"] | build | {"status": status, "reason": " ".join(build.smoke.failures)}
        )
    return Measured(rows_table(rows, FIGURES), kits)
