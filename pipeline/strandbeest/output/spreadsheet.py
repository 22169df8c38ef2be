"""CSV as spreadsheets save it, and as they will open it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from strandbeest.errors import InputError

MOST_MB = 50
_THOUSANDS_WITH_A_POINT = re.compile(r"[+-]?[1-9]\d{0,2}(\.\d{3})+")


def read_rows(path: Path) -> list[tuple[int, list[str]]]:
    """Each row that has anything in it, with its line number. Cells are stripped, and use a point in decimals."""
    try:
        if path.stat().st_size > MOST_MB * 1e6:
            raise InputError(f"{path} is over the limit of {MOST_MB} MB for CSV.")
        lines = path.read_text(encoding="utf-8-sig").split("\n")
        # The last line is data, whatever titles stand above it. A comma comes last, as it may be a decimal mark.
        last = next((line for line in reversed(lines) if any(map(str.isdigit, line))), "")
        separator = next((mark for mark in "\t;|," if mark in last), "," if "," in "".join(lines[:9]) else " ")
        if separator == " ":
            lines = [line.strip() for line in lines]
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        rows = [(reader.line_num, [cell.strip().replace("−", "-") for cell in row]) for row in reader]
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from None
    except csv.Error as error:
        raise InputError(f"{path} is not CSV: {error}.") from None
    rows = [(line, row) for line, row in rows if any(row)]
    _use_decimal_points(path, rows, separator)
    return rows


def _use_decimal_points(path: Path, rows: list[tuple[int, list[str]]], separator: str) -> None:
    with_commas = [
        (line, row, index)
        for line, row in rows
        for index, cell in enumerate(row)
        if "," in cell and cell.lstrip("+-").replace(",", "").replace(".", "").isdigit()
    ]
    # 1,234 is a thousand in one country and about one in another. Only another cell such as 1,5 can settle it.
    settled = separator == ";" or any(len(row[index].rpartition(",")[2]) != 3 for _, row, index in with_commas)
    for line, row in rows if with_commas and settled else ():
        for cell in filter(_THOUSANDS_WITH_A_POINT.fullmatch, row):
            raise InputError(f"{path}, line {line}: {cell} is ambiguous. Save it without thousands separators.")
    for line, row, index in with_commas:
        if not settled or "." in row[index] or row[index].count(",") > 1:
            raise InputError(f"{path}, line {line}: {row[index]} is ambiguous. Save it without thousands separators.")
        row[index] = row[index].replace(",", ".")


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([inert(cell) for cell in row] for row in rows)
    return text.getvalue().encode()


def inert(cell: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(tuple("=+-@\t\r")) else cell
