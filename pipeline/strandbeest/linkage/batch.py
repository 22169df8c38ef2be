"""Path figures for very many sets of lengths, compiled.

The same solver runs here, in single precision and with a block of designs side by side, so that each instruction
works on eight of them.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandbeest.compiled import compiled, inlined
from strandbeest.linkage import solver
from strandbeest.linkage.definition import Linkage

ANGLES, FINE_ANGLES = 360, 3600
_BLOCK = 128
Singles = NDArray[np.float32]

_circles_meet, _offset_from = inlined(solver.circles_meet), inlined(solver.offset_from)
_slackness = inlined(solver.slackness)
_is_in_line = inlined(solver.is_in_line)
_in_line = inlined(solver.in_line)


def size_names(linkage: Linkage) -> list[str]:
    """The length behind each size that the solver uses: the crank, then two for each pivot and for each pin."""
    names = [linkage.crank, *(name for place in linkage.pivots.values() for name in place)]
    return names + [
        name
        for rule in linkage.pins.values()
        for name in rule.distances or (rule.along or "0", rule.left)
    ]


def sizes_of(linkage: Linkage, lengths: Mapping[str, Any], count: int) -> Singles:
    """(size, design), from a number or an array for each length."""
    sizes = np.empty((len(size_names(linkage)), count), np.float32)
    for row, name in zip(sizes, size_names(linkage), strict=True):
        row[:] = np.clip(solver.signed_length(lengths, name), -1e9, 1e9)
    return sizes


def measure_paths(linkage: Linkage, sizes: Singles, band_mm: float) -> dict[str, np.ndarray]:
    """Besides the figures: `margins` is (dyad, design), and `jammed_pin` is an index, or -1 if the linkage turns."""
    found = _measure_at(ANGLES, linkage, sizes, band_mm)
    # Near a jam pins dart, and a dyad that hangs on them can lock between two samples. Those designs are done again.
    if (doubtful := found.pop("doubtful") & (found["jammed_pin"] < 0)).any():
        again = _measure_at(FINE_ANGLES, linkage, np.ascontiguousarray(sizes[:, doubtful]), band_mm)
        for name, column in found.items():
            column[..., doubtful] = again[name]
    return found


def _measure_at(
    angles: int, linkage: Linkage, sizes: Singles, band_mm: float
) -> dict[str, np.ndarray]:
    rules, count = [], sizes.shape[1]
    for pin, rule in linkage.pins.items():
        side = {"left": 1, "right": -1, None: 0}[rule.side]
        rules.append([*map(linkage.pin_names.index, rule.base), side, linkage.is_rigid(pin)])
    figures, spans = np.empty((5, count), np.float32), np.empty((2, len(rules), count), np.float32)
    crank = np.exp(1j * solver.whole_turn(angles))
    turn = np.array([crank.real, crank.imag], np.float32)
    foot_paths(
        sizes,
        np.array(rules),
        linkage.pin_names.index(linkage.feet[0]),
        turn,
        np.float32(band_mm),
        figures,
        spans,
    )

    # How near a dyad comes to jamming depends only on the least and the greatest distance between its ends.
    first, second = sizes[-2 * len(rules) :: 2], sizes[1 - 2 * len(rules) :: 2]
    moving = [list(linkage.pins).index(dyad.pin) for dyad in linkage.dyads]
    darts = np.array([[bool(set(dyad.base) & set(linkage.pins))] for dyad in linkage.dyads])
    with np.errstate(all="ignore"):
        margins = np.minimum(
            first + second - np.sqrt(spans[1]), np.sqrt(spans[0]) - abs(first - second)
        )
        cosines = abs(first[moving] ** 2 + second[moving] ** 2 - spans[:, moving]) / (
            2 * first[moving] * second[moving]
        )
        is_offset = np.array(rules)[:, 2:3] == 0
        is_rigid = np.array(rules)[:, 3:4] == 1
        meets = (margins > 0) | (is_rigid & solver.is_in_line(margins, first + second))
        jams = ~np.where(is_offset, spans[0] > 0, meets)
        return dict(
            zip(
                ("width_mm", "height_mm", "stance_fraction", "stride_mm", "leg_height_mm"),
                figures,
                strict=True,
            )
        ) | {
            "min_transmission_deg": np.degrees(np.arccos(np.minimum(1, cosines.max(axis=(0, 1))))),
            "jam_margin_mm": margins[moving].min(axis=0),
            "doubtful": (margins[moving] < np.where(darts, 0.05, 1e-4) * sizes[0]).any(axis=0),
            "margins": margins[moving],
            "jammed_pin": np.where(jams.any(axis=0), jams.argmax(axis=0), -1),
        }


@compiled
def foot_paths(
    sizes: Singles,
    rules: np.ndarray,
    foot: int,
    turn: Singles,
    band: float,
    figures: Singles,
    spans: Singles,
) -> None:
    """`sizes` has a row for the crank, then two for each pivot and each rule.

    A rule is its two base pins, its side and whether it is rigid. `spans` gets squared distances."""
    fixed = (len(sizes) - 1) // 2 - len(rules) + 2
    # No inner loop reads one row of an array and writes another: only then does the compiler vectorise them.
    own, found = np.empty((len(sizes), _BLOCK), np.float32), np.empty((5, _BLOCK), np.float32)
    x, y = (
        np.zeros((fixed + len(rules), _BLOCK), np.float32),
        np.zeros((fixed + len(rules), _BLOCK), np.float32),
    )
    new_x, new_y = np.empty(_BLOCK, np.float32), np.empty(_BLOCK, np.float32)
    least, most = (
        np.empty((len(rules), _BLOCK), np.float32),
        np.empty((len(rules), _BLOCK), np.float32),
    )
    along, across = (
        np.empty((len(rules), _BLOCK), np.float32),
        np.empty((len(rules), _BLOCK), np.float32),
    )
    foot_x, foot_y = (
        np.empty((turn.shape[1], _BLOCK), np.float32),
        np.empty((turn.shape[1], _BLOCK), np.float32),
    )
    for start in range(0, sizes.shape[1], _BLOCK):
        # A short last block is padded, so that a design's figures never depend on its place in the sweep.
        for row in range(len(sizes)):
            for i in range(_BLOCK):
                own[row, i] = sizes[row, min(start + i, sizes.shape[1] - 1)]
        for pivot in range(2, fixed):
            for i in range(_BLOCK):
                x[pivot, i], y[pivot, i] = own[2 * pivot - 3, i], own[2 * pivot - 2, i]
        least.fill(np.inf)
        most.fill(0)
        for angle in range(turn.shape[1]):
            cosine, sine = turn[0, angle], turn[1, angle]
            for i in range(_BLOCK):
                x[1, i], y[1, i] = own[0, i] * cosine, own[0, i] * sine
            for rule in range(len(rules)):
                one, other, pin, side = (
                    rules[rule, 0],
                    rules[rule, 1],
                    fixed + rule,
                    np.float32(rules[rule, 2]),
                )
                # A pin on a rigid link stays where the first angle found it, along and across its base.
                solved = _BLOCK if angle == 0 or not rules[rule, 3] else 0
                for i in range(_BLOCK - solved):
                    east, north = x[other, i] - x[one, i], y[other, i] - y[one, i]
                    new_x[i] = x[one, i] + along[rule, i] * east - across[rule, i] * north
                    new_y[i] = y[one, i] + along[rule, i] * north + across[rule, i] * east
                for i in range(solved if side else 0):
                    east, north = x[other, i] - x[one, i], y[other, i] - y[one, i]
                    least[rule, i] = np.minimum(east * east + north * north, least[rule, i])
                    most[rule, i] = np.maximum(east * east + north * north, most[rule, i])
                    east, north = _circles_meet(
                        east, north, own[2 * pin - 3, i], own[2 * pin - 2, i], side
                    )
                    new_x[i], new_y[i] = x[one, i] + east, y[one, i] + north
                for i in range(solved if side and rules[rule, 3] else 0):
                    east, north = x[other, i] - x[one, i], y[other, i] - y[one, i]
                    first, second = own[2 * pin - 3, i], own[2 * pin - 2, i]
                    if _is_in_line(_slackness(east, north, first, second), first + second):
                        east, north = _in_line(east, north, first, second)
                        new_x[i], new_y[i] = x[one, i] + east, y[one, i] + north
                for i in range(0 if side else solved):
                    east, north = x[other, i] - x[one, i], y[other, i] - y[one, i]
                    least[rule, i] = east * east + north * north
                    east, north = _offset_from(
                        east, north, own[2 * pin - 3, i], own[2 * pin - 2, i]
                    )
                    new_x[i], new_y[i] = x[one, i] + east, y[one, i] + north
                for i in range(0 if angle else _BLOCK):
                    east, north = x[other, i] - x[one, i], y[other, i] - y[one, i]
                    right, up = new_x[i] - x[one, i], new_y[i] - y[one, i]
                    along[rule, i] = (right * east + up * north) / least[rule, i]
                    across[rule, i] = (up * east - right * north) / least[rule, i]
                for i in range(_BLOCK):
                    x[pin, i], y[pin, i] = new_x[i], new_y[i]
            for i in range(_BLOCK):
                foot_x[angle, i], foot_y[angle, i] = x[foot, i], y[foot, i]
        _measure(foot_x, foot_y, band, found)
        for i in range(min(_BLOCK, sizes.shape[1] - start)):
            for row in range(5):
                figures[row, start + i] = found[row, i]
            for rule in range(len(rules)):
                spans[0, rule, start + i], spans[1, rule, start + i] = least[rule, i], most[rule, i]


@compiled
def _measure(x: Singles, y: Singles, band: float, found: Singles) -> None:
    """As `path.measure_path` does, from (angle, design) positions of the foot."""
    west, east = np.full(_BLOCK, np.inf, np.float32), np.full(_BLOCK, -np.inf, np.float32)
    low, high = west.copy(), east.copy()
    for angle in range(len(x)):
        for i in range(_BLOCK):
            west[i], east[i] = np.minimum(x[angle, i], west[i]), np.maximum(x[angle, i], east[i])
            low[i], high[i] = np.minimum(y[angle, i], low[i]), np.maximum(y[angle, i], high[i])
    zero, one = np.float32(0), np.float32(1)
    down, first, last = np.zeros(_BLOCK, np.float32), east.copy(), west.copy()
    for angle in range(len(x)):
        before = angle - 1 if angle else len(x) - 1
        for i in range(_BLOCK):
            was, now = y[before, i] - low[i] - band, y[angle, i] - low[i] - band
            crossing = was / (was - now)
            enters, leaves = (zero if was <= 0 else crossing), (one if now <= 0 else crossing)
            entry, exit_ = (
                (x[before, i] + enters * (x[angle, i] - x[before, i])),
                (x[before, i] + leaves * (x[angle, i] - x[before, i])),
            )
            touches = (was <= 0) | (now <= 0)
            down[i] += leaves - enters if touches else zero
            first[i] = np.minimum(np.minimum(entry, exit_) if touches else first[i], first[i])
            last[i] = np.maximum(np.maximum(entry, exit_) if touches else last[i], last[i])
    for i in range(_BLOCK):
        found[0, i], found[1, i], found[2, i] = (
            east[i] - west[i],
            high[i] - low[i],
            down[i] / len(x),
        )
        found[3, i], found[4, i] = last[i] - first[i], -low[i]
