"""What a worker needs to measure any chunk of a sweep. It travels with the work, so workers need no shared disk."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from strandbeest.build.result import Build
from strandbeest.design.choices import Shelf
from strandbeest.design.design import Design
from strandbeest.design.load import change_design
from strandbeest.errors import AssemblyError, DivergedError, JamError, StrandbeestError

if TYPE_CHECKING:
    from strandbeest.sim.terrain.grid import Terrain

OK = "ok"
TEXT = pa.dictionary(pa.int32(), pa.string())


@dataclass(frozen=True)
class Job:
    base: Design
    shelf: Shelf
    """The linkages, motors and plastics that the rows name."""
    measure: str
    band_mm: float = 1.0
    seconds: float = 10.0
    step_s: float | None = None
    terrain: "Terrain | None" = None

    def design(self, changes: dict[str, Any]) -> Design:
        return change_design(self.base, changes, self.shelf)


@dataclass(frozen=True)
class Measured:
    """`table` has a row a design, with `status`, `reason` and the figures. `kits` holds built files, by row."""

    table: pa.Table
    kits: dict[int, Build] = field(default_factory=dict)


def failure(error: StrandbeestError) -> dict[str, str]:
    statuses = {JamError: "jams", AssemblyError: "no kit", DivergedError: "diverged"}
    return {
        "status": statuses.get(type(error), "invalid"),
        "reason": " ".join(str(error).splitlines()),
    }


def rows_table(rows: list[dict[str, Any]], figures: dict[str, pa.DataType]) -> pa.Table:
    return pa.Table.from_pylist(rows, pa.schema({"status": TEXT, "reason": TEXT, **figures}))
