"""What a worker needs to measure any chunk of a sweep.

It travels with the work, so workers need no shared disk.
"""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from strandbeest.build.result import Build
from strandbeest.design.choices import Shelf
from strandbeest.design.design import Design
from strandbeest.design.load import change_design
from strandbeest.errors import (
    AssemblyError,
    DivergedError,
    JamError,
    StrandbeestError,
)

if TYPE_CHECKING:
    from strandbeest.sim.terrain.grid import Terrain

CHUNK_ROWS = {"path": 32_768, "walk": 8, "build": 1}
"""For each measure. Fixed, so that the chunks on disk suit any number of workers."""
OK = "ok"
TEXT = pa.dictionary(pa.int32(), pa.string())
_STATUS_BY_ERROR = {
    JamError: "jams",
    AssemblyError: "no kit",
    DivergedError: "diverged",
}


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
    table: pa.Table
    """A row a design, with `status`, `reason` and the figures."""
    kits: dict[int, Build] = field(default_factory=dict)
    """The built files, by row."""


def failure(error: StrandbeestError) -> dict[str, str]:
    """The row of a design that raised an error."""
    return {
        "status": _STATUS_BY_ERROR.get(type(error), "invalid"),
        "reason": " ".join(str(error).splitlines()),
    }


def rows_table(rows: list[dict[str, Any]], figures: dict[str, pa.DataType]) -> pa.Table:
    schema = pa.schema({"status": TEXT, "reason": TEXT, **figures})
    return pa.Table.from_pylist(rows, schema)
