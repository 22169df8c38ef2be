"""Path figures for very many sets of lengths at once. The loops themselves are in `kernel`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from strandbeest.linkage import kernel, solver
from strandbeest.linkage.definition import Linkage
from strandbeest.linkage.kernel import Singles

ANGLES = 360
FINE_ANGLES = 3600
"""For the designs that come near a jam."""
_LARGEST_SIZE_MM = 1e9
"""Sizes are clipped to this, so that they and their squares fit single precision."""
_DOUBTFUL_SHARE = 1e-4
"""Of the crank's length. A design with a smaller jam margin is measured again, more finely."""
_DOUBTFUL_SHARE_IF_DARTING = 0.05
"""The same, for a dyad that hangs on a pin that may dart."""
_SIDE_SIGNS = {"left": 1, "right": -1, None: 0}


def size_names(linkage: Linkage) -> list[str]:
    """The length behind each size: the crank, then two for each pivot and for each pin."""
    names = [linkage.crank]
    for place in linkage.pivots.values():
        names += place
    for rule in linkage.pins.values():
        names += rule.sizes
    return names


def sizes_of(linkage: Linkage, lengths: Mapping[str, Any], count: int) -> Singles:
    """(size, design), from a number or an array for each length."""
    names = size_names(linkage)
    sizes = np.empty((len(names), count), np.float32)
    for row, name in zip(sizes, names, strict=True):
        length = solver.signed_length(lengths, name)
        row[:] = np.clip(length, -_LARGEST_SIZE_MM, _LARGEST_SIZE_MM)
    return sizes


def measure_paths(linkage: Linkage, sizes: Singles, band_mm: float) -> dict[str, np.ndarray]:
    """A column for each figure, and two more entries.

    `margins` is (dyad, design). `jammed_pin` is an index, or -1 if the linkage turns.
    """
    found = _measure_at(ANGLES, linkage, sizes, band_mm)
    turns = found["jammed_pin"] < 0
    doubtful = turns & _is_near_jam(linkage, sizes, found["margins"])
    if doubtful.any():
        doubtful_sizes = np.ascontiguousarray(sizes[:, doubtful])
        again = _measure_at(FINE_ANGLES, linkage, doubtful_sizes, band_mm)
        for name, column in found.items():
            column[..., doubtful] = again[name]
    return found


@np.errstate(all="ignore")
def _is_near_jam(linkage: Linkage, sizes: Singles, margins: Singles) -> np.ndarray:
    """Near a jam pins dart, and a dyad that hangs on them can lock between two samples."""
    shares = []
    for dyad in linkage.dyads:
        may_dart = any(end in linkage.pins for end in dyad.base)
        shares.append(_DOUBTFUL_SHARE_IF_DARTING if may_dart else _DOUBTFUL_SHARE)
    crank = sizes[0]
    safe_margins = np.array(shares)[:, None] * crank
    return (margins < safe_margins).any(axis=0)


def _measure_at(
    angles: int, linkage: Linkage, sizes: Singles, band_mm: float
) -> dict[str, np.ndarray]:
    rules = _rule_table(linkage)
    crank = np.exp(1j * solver.whole_turn(angles))
    count = sizes.shape[1]
    figures = np.empty((len(kernel.FIGURES), count), np.float32)
    spans = np.empty((2, len(rules), count), np.float32)
    kernel.foot_paths(
        sizes=sizes,
        rules=rules,
        foot=linkage.pin_names.index(linkage.feet[0]),
        turn=np.array([crank.real, crank.imag], np.float32),
        band=np.float32(band_mm),
        figures=figures,
        spans=spans,
    )
    path_figures = dict(zip(kernel.FIGURES, figures, strict=True))
    return path_figures | _jam_figures(linkage, rules, sizes, spans)


def _rule_table(linkage: Linkage) -> np.ndarray:
    """The rules as whole numbers, which is how the kernel takes them."""
    table = np.empty((len(linkage.pins), 4), int)
    for row, (pin, rule) in zip(table, linkage.pins.items(), strict=True):
        start, end = rule.base
        row[kernel.START] = linkage.pin_names.index(start)
        row[kernel.END] = linkage.pin_names.index(end)
        row[kernel.SIDE] = _SIDE_SIGNS[rule.side]
        row[kernel.IS_RIGID] = linkage.is_rigid(pin)
    return table


@np.errstate(all="ignore")
def _jam_figures(
    linkage: Linkage, rules: np.ndarray, sizes: Singles, spans: Singles
) -> dict[str, np.ndarray]:
    """They depend only on the least and the greatest distance between each pin's base pins."""
    rule_sizes = sizes[-2 * len(rules) :]
    first = rule_sizes[0::2]
    second = rule_sizes[1::2]
    reach = first + second
    to_straight = reach - np.sqrt(spans[kernel.MOST])
    to_folded = np.sqrt(spans[kernel.LEAST]) - abs(first - second)
    margins = np.minimum(to_straight, to_folded)

    is_offset = rules[:, kernel.SIDE, None] == 0
    is_rigid = rules[:, kernel.IS_RIGID, None] == 1
    is_straight_beam = is_rigid & solver.is_in_line(margins, reach)
    circles_meet = (margins > 0) | is_straight_beam
    has_direction = spans[kernel.LEAST] > 0
    jams = ~np.where(is_offset, has_direction, circles_meet)

    pins = list(linkage.pins)
    dyads = [pins.index(dyad.pin) for dyad in linkage.dyads]
    dyad_margins = margins[dyads]
    cosines = solver.fold_cosine(first[dyads], second[dyads], squared_span=spans[:, dyads])
    return {
        "min_transmission_deg": solver.acute_angle_deg(cosines.max(axis=(0, 1))),
        "jam_margin_mm": dyad_margins.min(axis=0),
        "margins": dyad_margins,
        "jammed_pin": np.where(jams.any(axis=0), jams.argmax(axis=0), -1),
    }
