"""What one cell of a table holds: a number, a word or no data."""

from collections.abc import Sequence

NO_DATA = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-"})
"""As spreadsheets, R, pandas and databases write it, in lower case."""

_SHOWN_CHARACTERS = 40


def is_number(cell: str) -> bool:
    try:
        float(cell)
    except ValueError:
        return False
    return True


def is_word(cell: str) -> bool:
    """Whether a cell is neither a number nor a way to write that there is none."""
    return not is_number(cell) and cell.lower() not in NO_DATA


def is_counting(cells: Sequence[str]) -> bool:
    """Whether the cells are 0, 1, 2… or 1, 2, 3…"""
    counts = [str(count) for count in range(len(cells) + 1)]
    return list(cells) in (counts[:-1], counts[1:])


def shown(cell: str) -> str:
    """A cell, short enough for a message."""
    return cell.strip()[:_SHOWN_CHARACTERS]
