"""strandbeest path"""

from dataclasses import asdict
from typing import Annotated

import typer

from strandbeest.cli.common import AsJson, DesignPath, Settings, design_from, print_json, print_rows


def path(
    design: DesignPath = None,
    settings: Settings = None,
    band: Annotated[
        float, typer.Option(metavar="MM", help="Stance is within this of the foot's lowest point.")
    ] = 1.0,
    foot: Annotated[
        str | None, typer.Option(metavar="PIN", help="A foot or a toe. By default the first foot.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Measure the foot's path, and how near the leg comes to jamming."""
    from strandbeest.design.analyse import foot_path

    checked = design_from(design, settings)
    figures = foot_path(checked, band, foot)
    if as_json:
        print_json(asdict(figures))
        return
    verdict = (
        ""
        if figures.worst_play_mm < figures.jam_margin_mm
        else ": too much, so build will refuse it"
    )
    others = [sole for sole in checked.linkage.soles if sole != figures.foot]
    choice = f"; --foot measures {' or '.join(others)}" if others else ""
    print_rows(
        {
            "Measured at": f"pin {figures.foot}{choice}",
            "Foot path": f"{figures.width_mm:.2f} mm wide, {figures.height_mm:.2f} mm high",
            "Stance": f"{figures.stance_fraction:.3f} of a turn, within {band:g} mm of the lowest point",
            "Stride": f"{figures.stride_mm:.2f} mm",
            "Leg height": f"{figures.leg_height_mm:.2f} mm",
            "Smallest transmission angle": f"{figures.min_transmission_deg:.1f}°",
            "Jam margin": f"{figures.jam_margin_mm:.2f} mm, at {figures.tightest_joint}",
            "Worst-case play there": f"{figures.worst_play_mm:.2f} mm{verdict}",
        }
    )
