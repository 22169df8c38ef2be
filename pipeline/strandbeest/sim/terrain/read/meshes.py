"""The top surface of an STL or an OBJ, sampled on a grid."""

import io
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from strandbeest.arrays import Floats
from strandbeest.errors import Argument, InputError
from strandbeest.sim.terrain.survey import Survey

_PAIRS_AT_ONCE = 500_000
_MOST_PAIRS = 500_000_000
_EDGE_CELLS = 1e-6
_WALL_AREA_CELLS = 1e-12
# A binary STL is 80 bytes of anything, a count, and then that many records.
_STL_COUNT_AT = 80
_STL_RECORDS_AT = 84
_STL_RECORD = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
_STL_TAIL_BYTES = 1000
_SHOWN_CHARACTERS = 60
_CLEARLY_UP = 1.25
"""How much more area an OBJ must show along one axis than the other. A slope of 39° has this."""
_ON_ITS_SIDE = 5
"""The same for doubting an STL, which has z up by custom. A slope of 79° has this."""


def read_stl(path: Path, grid: int) -> Survey:
    """z is up. Of a closed slab only the top counts."""
    corners = _binary_stl(path)
    if corners is None:
        corners = _ascii_stl(path)
    corners = _checked(path, corners)
    _, depth, height = np.ptp(corners, axis=(0, 1))
    doubt = ""
    if height > depth:
        along_y, along_z = _areas_seen(corners)
        if along_y > _ON_ITS_SIDE * along_z:
            doubt = "it stands on its side, as if y were up. Export it with z up"
    return _sampled(path, corners, grid, doubt)


def read_obj(path: Path, grid: int) -> Survey:
    """Modelling programs write y up and mapping programs z up, so the shape has to tell."""
    corners = _checked(path, _obj(path))
    along_y, along_z = _areas_seen(corners)
    doubt = ""
    if along_y > _CLEARLY_UP * along_z:
        corners = corners[..., [0, 2, 1]] * [1, -1, 1]  # a quarter turn about x, so north is -z
    elif along_z <= _CLEARLY_UP * along_y:
        doubt = "it is too steep to tell whether y or z is up. Export it as an STL with z up"
    return _sampled(path, corners, grid, doubt)


def _binary_stl(path: Path) -> Floats | None:
    """None if the file is too short for its count. Text in the count's place always makes it so."""
    with path.open("rb") as file:
        header = file.read(_STL_RECORDS_AT)
        count = int.from_bytes(header[_STL_COUNT_AT:], "little")
        spare = path.stat().st_size - _STL_RECORDS_AT - count * _STL_RECORD.itemsize
        if spare < 0:
            return None
        corners = np.fromfile(file, _STL_RECORD, count)["corners"]
        if spare and spare % _STL_RECORD.itemsize == 0:
            # Padding does not fit on to the mesh, but a triangle that the count leaves out does.
            extra = np.fromfile(file, _STL_RECORD, 1)["corners"][0]
            joined = any((corners == corner).all(axis=-1).any() for corner in extra)
            has_extent = (extra != extra[0]).any()
            if joined and has_extent:
                raise InputError(f"{path} is damaged: it has more than its {count} triangles.")
    return corners.astype(float)


def _ascii_stl(path: Path) -> Floats:
    from trimesh.exchange import stl  # slow to import, and few terrains need it

    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _STL_TAIL_BYTES))
        if b"endsolid" not in file.read().lower():
            raise InputError(
                f"{path} is truncated or not an STL: it ends before its last triangle."
            )
    try:
        loaded = stl.load_stl_ascii(io.BytesIO(_text(path).encode()))
    except ValueError as error:
        raise InputError(f"{path} is a damaged ASCII STL: {error}.") from None
    solids = loaded.get("geometry", {"": loaded}).values()
    vertices = [solid["vertices"] for solid in solids if len(solid.get("vertices", ()))]
    return np.concatenate(vertices or [[]], dtype=float).reshape(-1, 3, 3)


def _obj(path: Path) -> Floats:
    """Only vertices and faces matter. They are read by line, so that a bad one can be named."""
    vertices: list[tuple[float, float, float]] = []
    triangles: list[int] = []
    text = _text(path).replace("\\\n", " ")  # a backslash continues a line
    for number, line in enumerate(text.split("\n"), 1):
        statement = line.partition("#")[0]
        kind, *values = statement.split() or [""]
        try:
            if kind == "v":
                vertices.append((float(values[0]), float(values[1]), float(values[2])))
            elif kind == "f":
                triangles += _fan(values, len(vertices))
        except (ValueError, IndexError):
            raise InputError(
                f"{path}, line {number}: {line.strip()[:_SHOWN_CHARACTERS]} "
                "is not a whole vertex or face. Is the file truncated?"
            ) from None
    if triangles and not 0 <= min(triangles) <= max(triangles) < len(vertices):
        raise InputError(f"{path} has a face with a corner beyond its {len(vertices)} vertices.")
    return np.array(vertices).reshape(-1, 3)[triangles].reshape(-1, 3, 3)


def _fan(values: list[str], vertices_so_far: int) -> list[int]:
    """An OBJ face as triangles. Its corners count from 1, or back from -1 for the latest."""
    counted = [int(value.partition("/")[0]) for value in values]
    corners = [each + vertices_so_far if each < 0 else each - 1 for each in counted]
    triangles = [corners[0], corners[1], corners[2]]
    for index in range(3, len(corners)):
        triangles += [corners[0], corners[index - 1], corners[index]]
    return triangles


def _text(path: Path) -> str:
    # Only names and comments can be other than ASCII, and they are not used.
    return path.read_text(encoding="utf-8-sig", errors="replace")


def _checked(path: Path, corners: Floats) -> Floats:
    if not len(corners):
        raise InputError(f"{path} is empty or truncated: it has no triangles.")
    if not np.isfinite(corners).all():
        raise InputError(f"{path} has corners that are not numbers.")
    return corners


def _areas_seen(corners: Floats) -> tuple[float, float]:
    """Twice the triangles' area, seen along y and along z."""
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    _, along_y, along_z = abs(normals).sum(axis=0)
    return along_y, along_z


def _sampled(path: Path, corners: Floats, grid: int, doubt: str) -> Survey:
    corners -= corners.min(axis=(0, 1))  # survey coordinates are huge, and would swamp a cell
    width, depth, _ = corners.max(axis=(0, 1)).tolist()
    if not (width and depth):
        raise InputError(f"{path} covers no area seen from above.")
    corners[..., :2] *= (grid - 1) / np.array([width, depth])
    heights = _top_surface(path, corners, grid)
    return Survey(
        heights[::-1], width=width, depth=depth, height_per_width_unit=1, in_mm=True, doubt=doubt
    )


def _top_surface(path: Path, corners: Floats, grid: int) -> Floats:
    """Each triangle is tested against the samples in its bounding box. x and y are in cells."""
    first = np.ceil(corners[..., :2].min(axis=1) - _EDGE_CELLS).astype(int)
    last = np.floor(corners[..., :2].max(axis=1) + _EDGE_CELLS).astype(int)
    spans = last - first + 1
    counts = spans.prod(axis=1)
    ends = np.cumsum(counts)
    if ends[-1] > _MOST_PAIRS:
        raise InputError(
            f"{path} has too many long, overlapping triangles to sample. Lower ",
            Argument("grid"),
            ", or remesh it.",
        )
    heights = np.full((grid, grid), np.nan)
    for start in range(0, ends[-1], _PAIRS_AT_ONCE):
        pair = np.arange(start, min(start + _PAIRS_AT_ONCE, ends[-1]))
        triangle = np.searchsorted(ends, pair, side="right")
        place_in_box = pair - ends[triangle] + counts[triangle]
        row, column = np.divmod(place_in_box, spans[triangle, 0])
        row += first[triangle, 1]
        column += first[triangle, 0]
        z, inside = _heights_on(corners[triangle], x=column, y=row)
        np.fmax.at(heights, (row[inside], column[inside]), z[inside])
    return heights


def _heights_on(
    corners: Floats, x: NDArray[np.integer], y: NDArray[np.integer]
) -> tuple[Floats, NDArray[np.bool_]]:
    """Each triangle's plane at one point, and whether that point lies inside the triangle."""
    origin, second, third = corners.transpose(1, 2, 0)
    one = second - origin
    other = third - origin
    east = x - origin[0]
    north = y - origin[1]
    area = one[0] * other[1] - one[1] * other[0]
    area[abs(area) < _WALL_AREA_CELLS] = np.nan
    # The point is origin + u × one + v × other.
    u = (east * other[1] - north * other[0]) / area
    v = (north * one[0] - east * one[1]) / area
    inside = (u >= -_EDGE_CELLS) & (v >= -_EDGE_CELLS) & (u + v <= 1 + _EDGE_CELLS)
    return origin[2] + u * one[2] + v * other[2], inside
