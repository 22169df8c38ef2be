"""strandbeest build"""

import textwrap
from pathlib import Path
from typing import Annotated, Any

import typer

from strandbeest.cli.common import (
    AsJson,
    DesignPath,
    Settings,
    design_from,
    print_json,
    shown_progress,
)
from strandbeest.errors import CheckError


def build(
    design: DesignPath = None,
    settings: Settings = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the files go.")] = Path("build"),
    as_json: AsJson = False,
) -> None:
    """Make the printable kit and its robot model, check that it assembles, and walk it in simulation."""
    from strandbeest.build.build import build_walker
    from strandbeest.build.result import FAILED

    checked = design_from(design, settings)
    with shown_progress() as progress:
        summary = build_walker(checked, out, progress)
    if as_json:
        print_json(summary)
    if not summary["smoke"]["passed"]:
        reasons = "".join(f"\n  {reason}" for reason in summary["smoke"]["failures"])
        raise CheckError(
            f"The walker failed its smoke run.{reasons}\nThis attempt's files are in {out / FAILED}."
        )
    if not as_json:
        _print_summary(summary, out)


def _print_summary(summary: dict[str, Any], out: Path) -> None:
    smoke = summary["smoke"]
    printed = [item for item in summary["bom"] if item["kind"] == "printed"]
    print(
        f"\nIt assembles, and in simulation it walks {smoke['distance_m']:.2f} m in {smoke['seconds']:g} s. "
        f"It weighs {summary['mass_g']:.0f} g."
    )
    for note in smoke["notes"]:
        print(note)
    count = sum(item["quantity"] for item in printed)
    materials = dict.fromkeys(Path(plate).stem.partition("-")[0] for plate in summary["plates"])
    plastic = f"{summary['printed_mass_g']:.0f} g of {' and '.join(materials).upper()}"
    print(
        f"\nPrint {count} parts, on the {len(summary['plates'])} plates in {out / 'plates'}: {plastic}, no supports"
    )
    names = ", ".join(f"{item['quantity']}×{item['item']}" for item in printed)
    print(
        textwrap.fill(
            names, 88, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False
        )
    )
    print("\nBuy")
    for item in summary["bom"]:
        if item["kind"] != "printed" and not item["item"].startswith("payload"):
            print(f"  {item['quantity']:>3} × {item['item']}")
    print("  and a two-channel 6 V motor driver, a controller and wire")
    print(
        f"\nOpen {out / 'report.html'} to see it walk, and {out / 'guide.html'} to put it together."
    )
    print(f"The list is {out / 'bom.csv'}, and the robot model is in {out / 'model'}.")
