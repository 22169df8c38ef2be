"""Loading the design and the terrain that the options describe."""

from pathlib import Path
from typing import TYPE_CHECKING

from strandbeest.cli.options import DEFAULT_GRID
from strandbeest.cli.parse import parse_changes
from strandbeest.errors import InputError

if TYPE_CHECKING:
    from strandbeest.design.design import Design
    from strandbeest.sim.terrain.grid import Terrain


def design_from(path: Path | None, settings: list[str] | None) -> "Design":
    from strandbeest.design.load import load_design

    changes = parse_changes(settings or [])
    return load_design(path, changes=changes)


def terrain_from(
    source: str | None, *, size_mm: float | None, relief_mm: float | None, grid: int, seed: int
) -> "Terrain | None":
    """None is flat ground."""
    if source is None:
        if size_mm is not None or relief_mm is not None or grid != DEFAULT_GRID:
            raise InputError("--size, --relief and --grid describe a terrain: give --terrain too.")
        return None
    from strandbeest.sim.terrain.load import load_terrain

    return load_terrain(source, size_mm=size_mm, relief_mm=relief_mm, grid=grid, seed=seed)
