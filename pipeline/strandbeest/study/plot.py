"""A sweep of one key as a line, or of two as a heat map."""

import os
from pathlib import Path

import numpy as np
import pyarrow as pa
from matplotlib.figure import Figure
from pyarrow import csv, parquet

from strandbeest.errors import InputError, suggest
from strandbeest.report.plots import COLOURS, save_plot
from strandbeest.study.designs import Designs
from strandbeest.study.job import OK

MOST_POINTS = 4_000_000
USUAL_FIGURE = {"path": "stride_mm", "walk": "distance_m", "build": "mass_g"}


def check_plot(designs: Designs, figure: str, figures: list[str]) -> None:
    if len(designs.keys) > 2 or designs.count > MOST_POINTS:
        raise InputError(f"--plot can show one or two keys, and up to {MOST_POINTS:,} designs.")
    for key, values in designs.choices.items():
        if values.dtype.kind == "f" and not np.isfinite(values).all():
            raise InputError(f"--plot has no place for a value of {key} that is not finite. Leave it out.")
    if figure not in figures:
        raise InputError(f"--figure {figure} is not measured by this sweep. {suggest(figure, figures)}")


def plot_sweep(
    table_path: str | os.PathLike[str], keys: tuple[str, ...], figure: str, picture: str | os.PathLike[str]
) -> None:
    """Designs whose status is not ok are left out, and counted in the title."""
    path, names = Path(table_path), [*keys, "status", figure]
    if path.suffix.lower() == ".parquet":
        table = parquet.read_table(path, columns=names)
    else:
        table = csv.read_csv(path, convert_options=csv.ConvertOptions(include_columns=names))
    *axes_values, status = (table[name].to_numpy() for name in names[:-1])
    values = np.where(status == OK, table[figure].cast(pa.float64()).to_numpy(), np.nan)
    canvas = Figure(figsize=(7.5, 5), layout="constrained")
    axes, failed = canvas.subplots(), status != OK
    ticks, places = zip(*(np.unique(each, return_inverse=True) for each in axes_values), strict=True)
    if len(keys) == 1:
        order = np.argsort(places[0], kind="stable")
        axes.plot(axes_values[0][order], values[order], color=COLOURS[0], marker="o" if len(order) <= 60 else None)
        if failed.any():
            axes.plot(
                axes_values[0][failed],
                np.full(failed.sum(), 0.03),
                "x",
                color=COLOURS[1],
                transform=axes.get_xaxis_transform(),
            )
        axes.set(xlabel=_label(keys[0]), ylabel=figure)
    else:
        if len(ticks[0]) * len(ticks[1]) == len(values):
            cells = np.full((len(ticks[1]), len(ticks[0])), np.nan)
            cells[places[1], places[0]] = values
            drawn = axes.pcolormesh(ticks[0], ticks[1], cells, shading="nearest", rasterized=True)
        else:
            drawn = axes.scatter(*axes_values, c=values, s=np.clip(4e4 / len(values), 1, 60), rasterized=True)  # type: ignore[assignment,misc]
        canvas.colorbar(drawn, label=figure)
        axes.set(xlabel=_label(keys[0]), ylabel=_label(keys[1]), facecolor="0.9")
    counts = ", ".join(
        f"{count:,} {name}" for name, count in zip(*np.unique(status[failed], return_counts=True), strict=True)
    )
    axes.set_title(f"{figure} of {len(values):,} designs" + (f" (not shown: {counts})" if counts else ""))
    save_plot(canvas, Path(picture))


def _label(key: str) -> str:
    return f"{key} (mm)" if key.startswith(("lengths.", "links.", "feet.radius")) else key
