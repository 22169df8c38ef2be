"""A whole kit for each design, with all of its checks."""

import pyarrow as pa

from strandbeest.build.stages import make_build
from strandbeest.errors import StrandbeestError
from strandbeest.kit.assemble import make_kit
from strandbeest.search.sweep.designs import Columns, row_changes, row_count
from strandbeest.search.sweep.job import OK, Job, Measured, failure, rows_table

_NUMBERS = (
    "mass_g",
    "printed_mass_g",
    "distance_m",
    "yaw_deg",
    "bob_mm",
    "max_loop_gap_mm",
    "mean_torque_nm",
    "cost_of_transport",
    "energy_j_per_m",
    "mean_current_a",
    "runtime_min",
    "reached_rpm",
)
FIGURES = dict.fromkeys(_NUMBERS, pa.float64()) | {"upright": pa.bool_()}


def measure(job: Job, columns: Columns) -> Measured:
    rows = []
    kits = {}
    for row in range(row_count(columns)):
        try:
            design = job.design(row_changes(columns, row)).checked()
            build = make_build(make_kit(design), one_of_many=True)
        except StrandbeestError as error:
            rows.append(failure(error))
            continue
        kits[row] = build
        if not build.passed:
            rows.append({"status": "fails smoke", "reason": " ".join(build.smoke.failures)})
            continue
        warnings = " ".join(finding.cause for finding in build.verdict if finding.cause)
        rows.append(build["walk"] | build | {"status": OK, "reason": warnings})
    return Measured(table=rows_table(rows, FIGURES), kits=kits)
