"""A sweep of one key as a line, or of two as a heat map."""

import os
from pathlib import Path

import numpy as np
import pyarrow as pa
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.collections import Collection
from matplotlib.figure import Figure
from pyarrow import csv, parquet

from strandbeest.errors import ArgumentError, InputError, suggest
from strandbeest.files.file import OutputFile
from strandbeest.files.spreadsheet import inert
from strandbeest.report.plots import COLOURS, save_plot
from strandbeest.search.sweep.designs import Designs
from strandbeest.search.sweep.job import OK

MOST_POINTS = 4_000_000
USUAL_FIGURE = {"path": "stride_mm", "walk": "distance_m", "build": "mass_g"}
_MOST_MARKERS = 60  # more would run together along a line
_CROSS_HEIGHT_SHARE = 0.03  # failed designs are marked just above the axis
_ALL_DOTS_PT2 = 4e4  # about a third of the axes
_SMALLEST_DOT_PT2 = 1
_LARGEST_DOT_PT2 = 60
_SIZE_INCHES = (7.5, 5)


def check_plot(designs: Designs, figure: str, figures: list[str]) -> None:
    if len(designs.keys) > 2 or designs.count > MOST_POINTS:
        raise InputError(f"A plot can show one or two keys, and up to {MOST_POINTS:,} designs.")
    for key, values in designs.choices.items():
        if values.dtype.kind == "f" and not np.isfinite(values).all():
            raise InputError(
                f"A plot has no place for a value of {key} that is not finite. Leave it out."
            )
    if figure not in figures:
        choices = suggest(figure, figures)
        raise ArgumentError.of("figure", figure, f"this sweep does not measure it. {choices}")


def plot_sweep(
    table_path: str | os.PathLike[str],
    keys: tuple[str, ...],
    figure: str,
    picture: str | os.PathLike[str],
) -> None:
    """Draw a sweep. Designs whose status is not ok are left out, and counted in the title.

    Args:
        table_path: The sweep's CSV or Parquet table.
        keys: The one or two keys that were varied.
        figure: The column to show.
        picture: The file to write.
    """
    table = _read(Path(table_path), keys, figure)
    varied = [table[key].to_numpy() for key in keys]
    status = table["status"].to_numpy()
    failed = status != OK
    values = np.where(failed, np.nan, table[figure].cast(pa.float64()).to_numpy())
    # Text between dollar signs would be read as a formula. Tick labels are made while saving.
    with rc_context({"text.parse_math": False}):
        canvas = Figure(figsize=_SIZE_INCHES, layout="constrained")
        axes = canvas.subplots()
        if len(keys) == 1:
            _draw_line(axes, x=varied[0], values=values, failed=failed)
            axes.set(xlabel=_label(keys[0]), ylabel=figure)
        else:
            heat_map = _draw_map(axes, x=varied[0], y=varied[1], values=values)
            canvas.colorbar(heat_map, label=figure)
            axes.set(xlabel=_label(keys[0]), ylabel=_label(keys[1]), facecolor="0.9")
        axes.set_title(_title(figure, status))
        save_plot(canvas, OutputFile(Path(picture), "sweep"))


def _title(figure: str, status: np.ndarray) -> str:
    title = f"{figure} of {len(status):,} designs"
    names, counts = np.unique(status[status != OK], return_counts=True)
    left_out = [f"{count:,} {name}" for name, count in zip(names, counts, strict=True)]
    if left_out:
        title += f" (not shown: {', '.join(left_out)})"
    return title


def _read(path: Path, keys: tuple[str, ...], figure: str) -> pa.Table:
    names = [*keys, "status", figure]
    if path.suffix.lower() == ".parquet":
        return parquet.read_table(path, columns=names)
    # Left to guess, Arrow would take some text for dates, for truth values or for no data.
    as_text = dict.fromkeys(keys, pa.string())
    options = csv.ConvertOptions(include_columns=names, column_types=as_text)
    table = csv.read_csv(path, convert_options=options)
    for index, key in enumerate(keys):
        try:
            column = table[key].cast(pa.float64())
        except pa.ArrowInvalid:
            column = pa.array(map(_as_typed, table[key].to_pylist()))
        table = table.set_column(index, key, column)
    return table


def _as_typed(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    rest = cell[1:]
    return rest if inert(rest) == cell else cell


def _draw_line(axes: Axes, x: np.ndarray, values: np.ndarray, failed: np.ndarray) -> None:
    order = np.argsort(x, kind="stable")
    marker = "o" if len(order) <= _MOST_MARKERS else None
    axes.plot(x[order], values[order], color=COLOURS[0], marker=marker)
    if failed.any():
        heights = np.full(failed.sum(), _CROSS_HEIGHT_SHARE)
        axes.plot(x[failed], heights, "x", color=COLOURS[1], transform=axes.get_xaxis_transform())


def _draw_map(axes: Axes, x: np.ndarray, y: np.ndarray, values: np.ndarray) -> Collection:
    x_ticks, columns = np.unique(x, return_inverse=True)
    y_ticks, rows = np.unique(y, return_inverse=True)
    is_grid = len(x_ticks) * len(y_ticks) == len(values)
    if not is_grid:
        area = np.clip(_ALL_DOTS_PT2 / len(values), _SMALLEST_DOT_PT2, _LARGEST_DOT_PT2)
        return axes.scatter(x, y, c=values, s=area, rasterized=True)
    cells = np.full((len(y_ticks), len(x_ticks)), np.nan)
    cells[rows, columns] = values
    return axes.pcolormesh(x_ticks, y_ticks, cells, shading="nearest", rasterized=True)


def _label(key: str) -> str:
    return f"{key} (mm)" if key.startswith(("lengths.", "links.", "feet.radius")) else key
