"""What GDAL gets wrong in an ESRI ASCII grid: it reads a word as 0, and ignores `Zunits`."""

import re
from pathlib import Path

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.errors import InputError
from strandbeest.files.tables.cells import NO_DATA, is_number, shown

_HEADER_LINE = re.compile(r"\s*(ncols|nrows|[xy]ll\w+|cellsize|d[xy]|nodata_value)\s+(\S+)", re.I)
_HEIGHT_UNIT = re.compile(r"^zunits\s+(?!no\b)([a-z]+)", re.I | re.M)
_END_OF_FILE = "\x1a"  # DOS programs write it


def read_cells(path: Path, rows: int, columns: int) -> Floats:
    """The heights below the header, with NaN for no data. A row may run over several lines."""
    marker = ""
    cells = np.empty(rows * columns, np.float32)
    count = 0
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(file, 1):
            line = line.replace(",", ".").replace(_END_OF_FILE, "")
            header = None if count else _HEADER_LINE.match(line)
            if header:
                if header[1].lower() == "nodata_value":
                    marker = header[2]
                continue
            values = _numbers(path, number, line=line, marker=marker)
            if count + len(values) > len(cells):
                raise InputError(
                    f"{path}, line {number}: "
                    f"there are more heights than the header's {columns} × {rows}."
                )
            cells[count : count + len(values)] = values
            count += len(values)
    if count < len(cells):
        raise InputError(f"{path} is truncated: it has {count} of {columns} × {rows} heights.")
    if is_number(marker):
        cells[cells == np.float32(marker)] = np.nan
    return cells.reshape(rows, columns)


def height_unit(path: Path) -> str:
    """The unit of height in an ArcInfo `.prj` beside the grid, if it gives one."""
    beside = path.with_suffix(".prj")
    text = beside.read_text(encoding="utf-8", errors="replace") if beside.is_file() else ""
    match = _HEIGHT_UNIT.search(text)
    return match[1] if match else ""


def _numbers(path: Path, number: int, line: str, marker: str) -> Floats:
    if not line.strip():
        return np.empty(0)
    try:
        return np.loadtxt([line], comments=None, ndmin=1)
    except ValueError:
        cells = line.split()
    cells = ["nan" if cell.lower() in NO_DATA or cell == marker else cell for cell in cells]
    for cell in cells:
        if not is_number(cell):
            raise InputError(f"{path}, line {number}: {shown(cell)} is not a height.")
    return np.array(cells, float)
