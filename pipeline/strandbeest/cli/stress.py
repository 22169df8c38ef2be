"""strandbeest stress"""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from strandbeest.cli.inputs import design_from
from strandbeest.cli.options import AsJson, DesignPath, OutFolder, Settings
from strandbeest.cli.printing import print_json, print_rows
from strandbeest.cli.progress import shown_progress
from strandbeest.errors import CheckError

if TYPE_CHECKING:
    from strandbeest.deform.stress.result import LegFigures, LinkFigures, Stress

Fineness = Annotated[
    float,
    typer.Option(help="Divides the size of the elements, to check convergence."),
]


def stress(
    design: DesignPath = None,
    settings: Settings = None,
    out: OutFolder = Path("stress"),
    fineness: Fineness = 1.0,
    as_json: AsJson = False,
) -> None:
    """Work out how the links bend, in a walk and with a stalled motor, and the
    largest safe payload.
    """
    checked = design_from(design, settings)
    from strandbeest.deform.stress.stress import stress as find_stress

    with shown_progress() as progress:
        found = find_stress(checked, out=out, fineness=fineness, progress=progress)
    for note in found.notes:
        typer.echo(note, err=True)
    if as_json:
        print_json(found)
    else:
        _print_summary(found, out)
    if found.overloaded:
        payload_g = checked.file.load.payload_g
        faults = "".join(f"{fault} " for fault in found.walking.faults)
        raise CheckError(
            f"It cannot safely carry itself and {payload_g:g} g: {found.overloaded}. {faults}"
            "Thicker links (links.thickness) help the links most, and a lower drive.rpm the motors."
        )


def _print_summary(found: "Stress", out: Path) -> None:
    _print_loading(
        "In the simulated walk",
        leg=found.walking,
        links={name: link.walking for name, link in found.links.items()},
    )
    _print_loading(
        "With one foot blocked and its motor stalled",
        leg=found.stalled,
        links={name: link.stalled for name, link in found.links.items()},
    )
    sag = f"{found.foot_sag_mm:.2f} mm"
    print(f"\nThe links lie in {found.layers} layers, and the foot sags {sag}.")
    print(f"The largest safe payload is {found.max_payload_g} g: with more, {found.payload_limit}.")
    print(f"The stress maps are in {out / 'stress.html'}.")


def _print_loading(heading: str, leg: "LegFigures", links: Mapping[str, "LinkFigures"]) -> None:
    if not leg.valid:
        heading += ": OUTSIDE THE MODEL'S RANGE"
    print(f"\n{heading}")
    rows = {name: _link_row(link) for name, link in links.items()}
    print_rows(rows, indent="  ")
    print(f"  The whole leg's buckling factor is {leg.leg_buckling_factor:.1f}.", *leg.faults)


def _link_row(link: "LinkFigures") -> str:
    return (
        f"{link.max_stress_mpa:6.2f} MPa, "
        f"bends {link.max_deflection_mm:.3f} mm, "
        f"safety factor {link.safety_factor:5.1f}, "
        f"buckling factor {link.buckling_factor:.1f}"
    )
