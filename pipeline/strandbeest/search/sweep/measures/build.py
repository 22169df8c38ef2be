"""A whole kit for each design, with all of its checks."""

import pyarrow as pa

from strandbeest.build import make_files
from strandbeest.errors import StrandbeestError
from strandbeest.kit.assemble import make_kit
from strandbeest.search.sweep.designs import Columns, row_changes
from strandbeest.search.sweep.job import OK, BuiltKit, Job, Measured, failure, rows_table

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
            files, summary = make_files(make_kit(design))
        except StrandbeestError as error:
            rows.append(failure(error))
            continue
        kits[row] = BuiltKit(design, files)
        smoke = summary["smoke"]
        rows.append(
            smoke
            | summary
            | {
                "status": OK if smoke["passed"] else "fails smoke",
                "reason": " ".join(smoke["failures"]),
            }
        )
    return Measured(rows_table(rows, FIGURES), kits)
