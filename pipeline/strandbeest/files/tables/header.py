"""Telling a sheet's header and data from the titles above them."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import islice, takewhile, zip_longest
from pathlib import Path

from strandbeest.errors import InputError
from strandbeest.files.tables.cells import is_counting, is_number, is_word
from strandbeest.files.tables.sheet import HEAD_ROWS, Row, read_sheet
from strandbeest.files.tables.table import Table
from strandbeest.files.tables.units import is_unit, without_brackets

MOST_MB = 50
_NUMBER_FIRST = re.compile(r"[+-]?\.?\d[\d.]*(\S{0,3})")  # a longer tail is a date or a name


def open_table(path: Path, is_header: Callable[[list[str]], bool], most_mb: int = MOST_MB) -> Table:
    """Find the header and the data in a CSV file.

    Args:
        path: The file.
        is_header: Whether some cells hold names that the caller knows. If no row does, the
            header is the row of words above the first row of numbers, if there is one.
        most_mb: The largest size to accept.

    Returns:
        The table, which may have no header or no data. A row of units joins the names, as `x (m)`.

    Raises:
        InputError: The file cannot be read, is too large, or has a number with two readings.
    """
    sheet = read_sheet(path, most_mb)
    head = list(islice(sheet.filled_rows(), HEAD_ROWS))
    if not head:
        raise InputError(f"{path} is empty.")
    rows = [cells for _, cells in head]
    width = _usual_width(head)
    first_data = next((at for at in range(len(rows)) if _is_data(rows, at, width)), len(rows))
    top = takewhile(lambda cells: not _is_all_numbers(cells), rows)
    named = [at for at, cells in enumerate(top) if is_header(cells)]

    if named:
        # A title may mention a name too, so the last such row above the data is the header.
        header = max((at for at in named if at <= first_data), default=named[0])
        start = header + 1
    elif first_data == len(rows):  # nothing but words
        header = next(at for at, cells in enumerate(rows) if len(cells) == width)
        start = header + 1
    else:
        start = first_data
        header = start - 1
        if header > 0 and _is_units(rows[header]):
            header -= 1
        if header < 0 or not _spans(rows[header], width):
            return Table(sheet, names=[], header_line=0, head=head[start:])

    line, names = head[header]
    if sheet.separator == " " and names[0] == "#" and len(names) > width:
        names = names[1:]  # NumPy writes its header as a comment
    below = rows[header + 1] if header + 1 < len(rows) else []
    # A dash stands for no unit, but in a grid a row of them is missing data.
    if _is_units(below) or (named and set(below) == {"-"}):
        pairs = zip_longest(names, below[: len(names)], fillvalue="")
        names = [_with_unit(name, unit) for name, unit in pairs]
        start = max(start, header + 2)
    return Table(sheet, names=names, header_line=line, head=head[start:])


def _usual_width(head: list[Row]) -> int:
    """In a tie the lowest rows win, since titles come first."""
    widths = Counter(len(cells) for _, cells in reversed(head))
    return widths.most_common(1)[0][0]


def _spans(cells: list[str], width: int) -> bool:
    """Whether a row is as wide as a header. R leaves out one name, but a lone cell is a title."""
    return len(cells) >= width or 1 < len(cells) == width - 1


def _with_unit(name: str, cell: str) -> str:
    unit = without_brackets(cell).strip("-")
    return f"{name} ({unit})".strip() if unit else name


def _is_data(rows: list[list[str]], at: int, width: int) -> bool:
    """A row with a bad cell still counts, so that it is refused and not passed over."""
    cells = rows[at]
    if cells[0].startswith("# ") or cells[0] == "#":
        return False
    if not cells[0] and len(cells) > 2 and is_counting(cells[1:]):
        # pandas numbers its columns beside an empty corner.
        side = [below[0] for below in rows[at + 1 :]]
        return len(cells) == 3 and not is_counting(side)
    if not any(map(is_word, cells)):
        return True
    filled = [cell for cell in cells if cell]
    numbers = sum(map(is_number, cells))
    if not numbers:
        return len(cells) == width and all(map(_is_mistyped_number, filled))
    starts_with_word = is_word(filled[0]) and not _is_mistyped_number(filled[0])
    is_mostly_words = 2 * numbers <= len(filled)
    is_title = starts_with_word and is_mostly_words and len(cells) != width
    is_labelled_below = at + 1 < len(rows) and _is_labelled(rows[at + 1])
    return not is_title or (is_labelled_below and len(filled) > 2)


def _is_labelled(cells: list[str]) -> bool:
    return is_word(cells[0]) and len(cells) > 2 and _is_all_numbers(cells[1:])


def _is_mistyped_number(cell: str) -> bool:
    match = _NUMBER_FIRST.fullmatch(cell)
    return match is not None and not is_unit(match[1])


def _is_all_numbers(cells: list[str]) -> bool:
    return all(map(is_number, cells))


def _is_units(cells: list[str]) -> bool:
    filled = [cell for cell in cells if without_brackets(cell) not in ("", "-")]
    return bool(filled) and all(map(is_unit, filled))
