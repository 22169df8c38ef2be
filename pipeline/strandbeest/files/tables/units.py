"""The units that a table may name."""

_FOOT_M = 0.3048  # by the international agreement of 1959
_SURVEY_FOOT_M = 1200 / 3937  # by the Mendenhall Order of 1893
MILLIMETRE_M = 0.001
_SPELLINGS = {
    1e-6: "µm μm um micron microns micrometre micrometres micrometer micrometers",
    MILLIMETRE_M: "mm millimetre millimetres millimeter millimeters",
    0.01: "cm centimetre centimetres centimeter centimeters",
    0.1: "dm decimetre decimetres decimeter decimeters",
    1.0: "m metre metres meter meters",
    1000.0: "km kilometre kilometres kilometer kilometers",
    _FOOT_M / 12: "in inch inches",
    _FOOT_M: "ft foot feet internationalfoot",
    _FOOT_M * 3: "yd yard yards",
    _FOOT_M * 6: "fathom fathoms",
    _SURVEY_FOOT_M: "ftus usft footus ussurveyfoot ussurveyfeet",
}
UNITS_M = {name: metres for metres, names in _SPELLINGS.items() for name in names.split()}
"""Each unit of length, in metres."""

MILLIMETRES = frozenset(_SPELLINGS[MILLIMETRE_M].split())
DEGREES = frozenset({"deg", "degree", "degrees", "°"})
GRAMS = frozenset({"g", "gram", "grams"})
NEWTON_METRES = frozenset({"nm", "n m", "n·m", "n.m", "n-m", "n*m"})
TURNS_A_MINUTE = frozenset({"rpm", "1/min", "rev/min"})
_OTHERS = frozenset({"s", "ms", "rad", "kg", "%"})
_ALL = frozenset(UNITS_M) | DEGREES | GRAMS | NEWTON_METRES | TURNS_A_MINUTE | _OTHERS


def is_unit(cell: str) -> bool:
    return without_brackets(cell).lower() in _ALL


def without_brackets(unit: str) -> str:
    return unit.strip("()[] ")
