"""The `terrain` command on large files of each kind."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import trimesh

from benchmarks.timing import strandbeest, table

SURVEY_ORIGIN_M = (512_000, 4_412_000, 1_600)  # a place in UTM, for numbers of a real length
POINTS_A_SIDE = 1000


def _hills(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.column_stack([x, y, 9 * np.sin(x / 20) * np.cos(y / 30)])


def _lattice(side: int) -> np.ndarray:
    return _hills(*np.indices((side, side)).reshape(2, -1))


def _scatter() -> np.ndarray:
    return _hills(*np.random.default_rng(0).uniform(0, POINTS_A_SIDE, (2, POINTS_A_SIDE**2)))


def _mesh(path: Path, side: int) -> None:
    x, y = np.indices((side, side)).reshape(2, -1)
    corner = (x * side + y)[(x < side - 1) & (y < side - 1)]
    faces = corner[:, None, None] + [[0, side, side + 1], [0, side + 1, 1]]
    trimesh.Trimesh(_lattice(side), faces.reshape(-1, 3), process=False).export(path)


def _points(path: Path, points: np.ndarray, header: str = "Easting,Northing,Elevation") -> None:
    np.savetxt(path, points + SURVEY_ORIGIN_M, "%.3f", ",", header=header, comments="")


def _points_with_decimal_commas(path: Path) -> None:
    _points(path, _scatter())
    path.write_text(path.read_text().replace(",", ";").replace(".", ","))


def _grid(path: Path, separator: str = ",", header: str = "") -> None:
    heights = _lattice(POINTS_A_SIDE)[:, 2].reshape(POINTS_A_SIDE, -1)
    np.savetxt(path, heights, "%.4f", separator, header=header, comments="")


def _esri_grid(path: Path) -> None:
    size = f"ncols {POINTS_A_SIDE}\nnrows {POINTS_A_SIDE}"
    _grid(path, " ", f"{size}\nxllcorner 512000\nyllcorner 4412000\ncellsize 1")


FILES: list[tuple[str, str, Callable[[Path], None]]] = [
    ("STL, 100,352 triangles", ".stl", lambda path: _mesh(path, 225)),
    ("STL, 1,002,528 triangles", ".stl", lambda path: _mesh(path, 709)),
    ("OBJ, 1,002,528 triangles", ".obj", lambda path: _mesh(path, 709)),
    ("CSV grid, 1000 × 1000", ".csv", _grid),
    ("ESRI grid, 1000 × 1000", ".asc", _esri_grid),
    ("A million points on a lattice", ".csv", lambda path: _points(path, _lattice(POINTS_A_SIDE))),
    ("A million scattered points", ".csv", lambda path: _points(path, _scatter())),
    ("The same with no header", ".csv", lambda path: _points(path, _scatter(), header="")),
    ("The same with decimal commas", ".csv", _points_with_decimal_commas),
]


def files() -> None:
    cost = strandbeest("terrain", "bumps", repeats=3)
    rows = [["`bumps`, which is all start-up", "", cost.wall_s, round(cost.peak_mb)]]
    with tempfile.TemporaryDirectory() as folder:
        for name, suffix, write in FILES:
            path = Path(folder, "ground").with_suffix(suffix)
            write(path)
            cost = strandbeest("terrain", path, "--out", Path(folder, "grid.csv"), repeats=2)
            rows.append([name, round(path.stat().st_size / 1e6), cost.wall_s, round(cost.peak_mb)])
    table(["Source", "File MB", "`terrain`, wall s", "Peak MB"], rows)


PARTS = (files,)
