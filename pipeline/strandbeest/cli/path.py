"""strandbeest path"""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from strandbeest.cli.inputs import design_from
from strandbeest.cli.options import AsJson, DesignPath, Settings
from strandbeest.cli.printing import print_json, print_rows

if TYPE_CHECKING:
    from strandbeest.design.design import Design
    from strandbeest.linkage.path import PathFigures

Band = Annotated[
    float,
    typer.Option(metavar="MM", help="Stance is within this of the foot's lowest point."),
]
Foot = Annotated[
    str | None,
    typer.Option(metavar="PIN", help="A foot or a toe. By default the first foot."),
]


def path(
    design: DesignPath = None,
    settings: Settings = None,
    band: Band = 1.0,
    foot: Foot = None,
    as_json: AsJson = False,
) -> None:
    """Measure the foot's path, and how near the leg comes to jamming."""
    from strandbeest.design.analyse import foot_path

    checked = design_from(design, settings)
    figures = foot_path(checked, band_mm=band, foot=foot)
    if as_json:
        print_json(asdict(figures))
        return
    rows = {
        "Measured at": _measured_at(figures, checked),
        "Foot path": f"{figures.width_mm:.2f} mm wide, {figures.height_mm:.2f} mm high",
        "Stance": (
            f"{figures.stance_fraction:.3f} of a turn, within {band:g} mm of the lowest point"
        ),
        "Stride": f"{figures.stride_mm:.2f} mm",
        "Leg height": f"{figures.leg_height_mm:.2f} mm",
        "Smallest transmission angle": f"{figures.min_transmission_deg:.1f}°",
        "Jam margin": f"{figures.jam_margin_mm:.2f} mm, at {figures.tightest_joint}",
        "Worst-case play there": _worst_play(figures),
    }
    print_rows(rows)


def _measured_at(figures: "PathFigures", design: "Design") -> str:
    text = f"pin {figures.foot}"
    others = [sole for sole in design.linkage.soles if sole != figures.foot]
    if others:
        text += f"; --foot measures {' or '.join(others)}"
    return text


def _worst_play(figures: "PathFigures") -> str:
    play = f"{figures.worst_play_mm:.2f} mm"
    if figures.worst_play_mm < figures.jam_margin_mm:
        return play
    return f"{play}: too much, so build will refuse it"
