"""The foot-path figures."""

import numpy as np
import pyarrow as pa

from strandbeest.design.design import MAX_LENGTH_MM, MIN_LENGTH_MM, Design
from strandbeest.errors import StrandbeestError
from strandbeest.linkage.batch import measure_paths, sizes_of
from strandbeest.linkage.jam import worst_play_mm
from strandbeest.search.sweep.designs import Columns, row_changes
from strandbeest.search.sweep.job import OK, Job, Measured, failure

FIGURES = (
    *("width_mm", "height_mm", "stance_fraction", "stride_mm"),
    *("min_transmission_deg", "jam_margin_mm", "worst_play_mm", "leg_height_mm"),
)


def measure(job: Job, columns: Columns) -> Measured:
    """Lengths and scale go through as arrays. Rows are grouped by any other keys, and each group is checked once."""
    count = len(next(iter(columns.values())))
    sizes = {
        k: c
        for k, c in columns.items()
        if (k == "scale" or k.startswith("lengths.")) and c.dtype.kind == "f"
    }
    others = {key: column for key, column in columns.items() if key not in sizes}
    figures = {name: np.empty(count, np.float32) for name in FIGURES}
    outcomes, outcome = {(OK, ""): 0}, np.zeros(count, np.int32)

    def mark(rows: np.ndarray, status: str, reason: str) -> None:
        if len(rows):
            outcome[rows] = outcomes.setdefault((status, reason), len(outcomes))

    for rows in _groups(others, count):
        try:
            design = job.design(row_changes(others, rows[0]))
        except StrandbeestError as error:
            mark(rows, **failure(error))
            continue
        chosen = rows if others else slice(None)
        lengths, faults = _lengths(
            design, {key: column[chosen] for key, column in sizes.items()}, len(rows)
        )
        linkage, found = (
            design.linkage,
            measure_paths(
                design.linkage, sizes_of(design.linkage, lengths, len(rows)), job.band_mm
            ),
        )
        plays = np.array(
            [worst_play_mm(linkage, dyad, design.hole_clearances) for dyad in linkage.dyads]
        )
        found["worst_play_mm"] = plays[found["margins"].argmin(axis=0)]
        for name, column in figures.items():
            column[chosen] = found[name]
        for index, (pin, rule) in enumerate(linkage.pins.items()):
            arms = " and ".join(f"lengths.{name}" for name in rule.distances or ()) or "its link"
            mark(
                rows[found["jammed_pin"] == index],
                "jams",
                f"The linkage cannot turn: {arms} cannot meet at pin {pin}.",
            )
        for reason, wrong in reversed(faults.items()):  # the first that applies is kept
            mark(rows[wrong], "invalid", reason)
    texts = [_text_column(outcome, [each[part] for each in outcomes]) for part in (0, 1)]
    numbers = [pa.array(column, mask=outcome > 0) for column in figures.values()]
    return Measured(pa.table([*texts, *numbers], ["status", "reason", *FIGURES]))


def _groups(columns: Columns, count: int) -> list[np.ndarray]:
    if not columns:
        return [np.arange(count)]
    group = np.zeros(count, int)
    for column in columns.values():
        group = np.unique(
            group * count + np.unique(column, return_inverse=True)[1], return_inverse=True
        )[1]
    return np.split(np.argsort(group, kind="stable"), np.cumsum(np.bincount(group))[:-1])


def _lengths(
    design: Design, sizes: Columns, count: int
) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
    """After scaling, and for each way of being out of range, which rows are."""
    scale, lengths = np.broadcast_to(sizes.get("scale", design.file.scale), count), {}
    faults = {"scale should be above 0.": ~(scale > 0)}
    for name, length in (design.linkage.lengths | design.file.lengths).items():
        lengths[name] = sizes.get(f"lengths.{name}", length) * scale
        low = MIN_LENGTH_MM if name in design.linkage.positive_lengths else -MAX_LENGTH_MM
        reason = f"lengths.{name} times scale should be from {low} to {MAX_LENGTH_MM} mm."
        faults[reason] = ~((lengths[name] >= low) & (lengths[name] <= MAX_LENGTH_MM))
    for key in sizes.keys() - {"scale", *(f"lengths.{name}" for name in lengths)}:
        faults[f"{key} is not in the linkage {design.file.linkage}."] = np.ones(count, bool)
    return lengths, faults


def _text_column(outcome: np.ndarray, texts: list[str]) -> pa.Array:
    words = list(dict.fromkeys(texts))
    return pa.DictionaryArray.from_arrays(
        np.array([words.index(text) for text in texts], np.int32)[outcome], words
    )
