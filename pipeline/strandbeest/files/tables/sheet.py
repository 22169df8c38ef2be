"""A text file as rows of cells, whichever separator and decimal mark it was saved with."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from strandbeest.errors import InputError
from strandbeest.units import BYTES_PER_MB

Row = tuple[int, list[str]]
"""A line number, from 1, and the cells on that line."""

HEAD_ROWS = 200
"""The rows that settle a file's layout: far more than any block of titles."""
_VOTING_LINES = 20
_SEPARATORS = "\t;|,"  # the comma comes last, as it may be a decimal mark
_QUOTED = re.compile(r'"[^"]*"')
_COMMA_AND_TAB = re.compile(r"([,;]) *\t")
_SPACED_NUMBERS = re.compile(r"[+-]?\d+(,\d+)?( +[+-]?\d+(,\d+)?)+")
_POINT_THOUSANDS = r"[+-]?[1-9]\d{0,2}(?:\.\d{3})+"
_COMMA_THOUSANDS = r"[+-]?\d+,\d{3}"
_TWO_MARKS = r"[+-]?\d+(?:(?:[.,]\d+)+,\d+|(?:,\d+)+\.\d+)"


@dataclass(frozen=True)
class Sheet:
    """The lines of a file, with points in their decimals. They are split only as they are read."""

    path: Path
    lines: list[str]
    separator: str

    def rows(self, after: int = 0) -> Iterator[Row]:
        """Every row below line `after`. Cells may have spaces round them."""
        lines = islice(self.lines, after, None)
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
        line = after + 1
        try:
            for cells in reader:
                yield line, cells
                line = after + reader.line_num + 1  # a quoted cell may span lines
        except csv.Error as error:
            raise self.error(line, f"this is not CSV: {error}.") from None

    def filled_rows(self, after: int = 0) -> Iterator[Row]:
        """The rows below line `after` that hold anything, each up to its last filled cell."""
        for line, cells in self.rows(after):
            stripped = [cell.strip() for cell in cells]
            while stripped and not stripped[-1]:
                stripped.pop()
            if stripped:
                yield line, stripped

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.path}, line {line}: {cause}")


def read_sheet(path: Path, most_mb: int) -> Sheet:
    """Read text with commas, semicolons, tabs, bars or spaces between its cells.

    Args:
        path: The file, in UTF-8.
        most_mb: The largest size to accept.

    Returns:
        The sheet.

    Raises:
        InputError: The file cannot be read, is too large, or has a number with two readings.
    """
    try:
        if path.stat().st_size > most_mb * BYTES_PER_MB:
            raise InputError(f"{path} is over the limit of {most_mb} MB for CSV.")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from None
    text = text.replace("−", "-")
    separator = _separator(text)
    lines = _with_decimal_points(path, text, separator).split("\n")
    if separator == " ":
        lines = [line.strip() for line in lines]
    return Sheet(path, lines, separator)


def _separator(text: str) -> str:
    """The mark that most lines have, among those that lie below any titles."""
    head = (match[0] for match in islice(re.finditer(r".*\S.*", text), HEAD_ROWS))
    lines = [line for line in head if not line.startswith("# ")][-_VOTING_LINES:]
    lines = [_QUOTED.sub("_", line).strip(" ") for line in lines]
    lines = [_COMMA_AND_TAB.sub(r"\1", line) if _is_padded(line) else line for line in lines]
    if _most([bool(_SPACED_NUMBERS.fullmatch(line)) for line in lines]):
        return " "
    for mark in _SEPARATORS:
        if _most([mark in line for line in lines]):
            return mark
    # In a short file the titles outnumber the data.
    last = lines[-1] if lines else ""
    for mark in _SEPARATORS:
        if mark in last:
            return mark
    last_two_have_spaces = len(lines) >= 2 and " " in lines[-2] and " " in last
    return " " if last_two_have_spaces else ","


def _most(votes: list[bool]) -> bool:
    return 2 * sum(votes) > len(votes)


def _is_padded(line: str) -> bool:
    """Whether every tab only lines up the cell after a comma or a semicolon."""
    return "\t" not in re.sub(r"[,;][ \t]+", "", line)


def _with_decimal_points(path: Path, text: str, separator: str) -> str:
    if separator == ",":
        # Between commas, a decimal comma can stand only inside quotes.
        telltale = '"'
        edges = '"'
        cell_end = ' *"'
    else:
        telltale = ","
        edges = f'"\n{separator}'
        cell_end = rf" *(?![^{edges}])"
    if telltale not in text:
        return text
    cell_start = rf"(?<![^{edges}]) *"
    comma_after_digit = r",(?<=\d,)"  # a pattern that starts with a plain character is far quicker
    decimal_comma = re.compile(rf"{comma_after_digit}(?=\d+(?:[eE][+-]?\d+)?{cell_end})")
    sure_decimal_comma = re.compile(rf"{comma_after_digit}(?:\d\d?|\d{{4,}}){cell_end}")

    def refuse(number: str) -> None:
        match = re.search(rf"{cell_start}({number}){cell_end}", text)
        if match:
            line = text.count("\n", 0, match.start(1)) + 1
            cause = f"{match[1]} is ambiguous. Save it without thousands separators."
            raise InputError(f"{path}, line {line}: {cause}")

    if re.search(r",\d+[.,]\d", text) or re.search(r"\.\d+,\d", text):
        refuse(_TWO_MARKS)
    if not decimal_comma.search(text):
        return text
    # 1,234 is a thousand in one country and about one in another. A cell such as 1,5 settles it.
    if separator != ";" and not sure_decimal_comma.search(text):
        refuse(_COMMA_THOUSANDS)
    if "." in text:
        refuse(_POINT_THOUSANDS)
    return decimal_comma.sub(".", text)
