"""What one cell of a table holds: a number, no data, or the name of a column and its unit."""

import re
from collections.abc import Sequence

NO_DATA = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-"})
"""As spreadsheets, R, pandas and databases write it, in lower case."""

_FOOT_M = 0.3048  # by the international agreement of 1959
_SURVEY_FOOT_M = 1200 / 3937  # by the Mendenhall Order of 1893
_SPELLINGS = {
    0.001: "mm millimetre millimetres millimeter millimeters",
    0.01: "cm centimetre centimetres centimeter centimeters",
    0.1: "dm decimetre decimetres decimeter decimeters",
    1.0: "m metre metres meter meters",
    1000.0: "km kilometre kilometres kilometer kilometers",
    _FOOT_M / 12: "in inch inches",
    _FOOT_M: "ft foot feet internationalfoot",
    _FOOT_M * 3: "yd yard yards",
    _SURVEY_FOOT_M: "ftus usft footus ussurveyfoot ussurveyfeet",
}
UNITS_M = {name: metres for metres, names in _SPELLINGS.items() for name in names.split()}
_OTHER_UNITS = frozenset({"s", "ms", "deg", "degree", "degrees", "rad"})
_INDEX_NAME = re.compile(r"|unnamed: \d+|index|level_\d+")  # as pandas writes them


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


def is_index_name(name: str) -> bool:
    return bool(_INDEX_NAME.fullmatch(name.lower()))


def is_unit(cell: str) -> bool:
    word = cell.lower().strip("()[] ")
    return word in UNITS_M or word in _OTHER_UNITS


def words(name: str) -> list[str]:
    """`Foot_X (mm)` gives foot, x and mm."""
    return re.findall(r"[^\W_]+", name.lower())


def unit_m(name: str) -> float | None:
    """The length unit that a column's name ends in, in metres, if it gives one."""
    # The foot in `x of foot` is the walker's, and `x in pixels` is not in inches.
    plain = re.sub(r"foot(?![)\]])|\bin (?=\w)", " ", name.lower())
    units = [UNITS_M[word] for word in words(plain)[1:] if word in UNITS_M]
    return units[-1] if units else None
