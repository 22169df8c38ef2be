"""What the name of a column says: which quantity it holds, and in which unit."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from strandbeest.files.tables.units import DEGREES, UNITS_M, is_unit

_INDEX_NAME = re.compile(r"|unnamed: \d+|index|level_\d+")  # as pandas writes them
_BRACKETED = re.compile(r"[(\[]([^)\]]*)")
_IN_BEFORE_A_WORD = re.compile(r"\bin (?=\w)")  # `x in cm` is not in inches
_DATUM = r"a?msl|asl|aod|ahd|nhn|nap|(?:navd|ngvd|wgs|egm|nad|etrs|osgb|gda|utm|epsg)\w*"
_UNIT_AND_DATUM = re.compile(rf"(m|ft)(?:{_DATUM})")  # such as masl or ftAMSL
_FILLERS = frozenset(
    {"of", "the", "above", "sea", "level", "mean", "local", "grid", "map", "world"}
    | {"pos", "position", "coord", "coords", "coordinate", "value", "point", "decimal", "dd"}
    | {"ground", "terrain", "surface", "dem", "dtm", "dsm", "gps", "gnss", "water"}
    | {"ortho", "orthometric", "ellipsoid", "ellipsoidal", "reduced", "centre", "center"}
)
"""Words that change neither what a coordinate measures nor its unit."""


@dataclass(frozen=True)
class StatedUnit:
    """The unit in a column's name. If the name gives none, every field is empty."""

    metres: float | None = None
    is_degrees: bool = False
    unknown: str = ""
    """Words that stand where a unit would, but are no known unit."""


def words(name: str) -> list[str]:
    """`Foot_X (mm)` gives foot, x and mm."""
    return re.findall(r"[^\W_]+", name.lower())


def is_index_name(name: str) -> bool:
    return bool(_INDEX_NAME.fullmatch(name.lower()))


def is_series(names: Sequence[str]) -> bool:
    """Whether names go on alike, as V1, V2, V3 and A, B, C do."""
    stems = {re.sub(r"[\d.]+", "", name) for name in names}
    are_letters = list(names[:2]) in (["A", "B"], ["a", "b"])
    return len(stems) == 1 or are_letters


def is_filler(word: str) -> bool:
    return word in _FILLERS or bool(re.fullmatch(_DATUM, word))


def find_columns(names: Sequence[str], spellings: Collection[str]) -> list[int]:
    """The columns with one of these names. `x (mm)` comes before `x error` or `foot x`."""
    exact = []
    partial = []
    for index, name in enumerate(names):
        parts = words(name)
        if any(map(str.isdigit, parts)):
            continue  # `x = 100` labels a place, and names no coordinate
        if not any(part in spellings for part in parts):
            continue
        partial.append(index)
        if parts[0] in spellings and all(map(is_unit, parts[1:])):
            exact.append(index)
    return exact or partial


def stated_unit(name: str, own_words: Collection[str]) -> StatedUnit:
    """Read the unit from the brackets in a name, and from the words after its quantity.

    Args:
        name: The head of a column.
        own_words: The words that name its quantity. Outside brackets they are never a unit.

    Returns:
        The unit, or the words that could not be read as one.
    """
    text = _IN_BEFORE_A_WORD.sub(" ", name.lower().replace("°", " deg "))
    outside = words(_BRACKETED.sub(" ", text))
    quantity_at = next((at for at, word in enumerate(outside) if word in own_words), 0)
    candidates = [word for word in outside[quantity_at + 1 :] if word not in own_words]
    for bracketed in _BRACKETED.findall(text):
        candidates += words(bracketed) or bracketed.strip("- ").split()
    candidates = [_without_datum(word) for word in candidates]

    lengths_m = {UNITS_M[word] for word in candidates if word in UNITS_M}
    if len(lengths_m) == 1:
        return StatedUnit(metres=lengths_m.pop())
    if not DEGREES.isdisjoint(candidates):
        return StatedUnit(is_degrees=True)
    unknown = [word for word in candidates if word not in own_words and not is_filler(word)]
    return StatedUnit(unknown=" ".join(unknown))


def _without_datum(word: str) -> str:
    match = _UNIT_AND_DATUM.fullmatch(word)
    return match[1] if match else word
