"""strandbeest stress"""

from pathlib import Path
from typing import Annotated, Any

import typer

from strandbeest.cli import common
from strandbeest.cli.common import AsJson, DesignPath, Settings
from strandbeest.errors import CheckError


def stress(
    design: DesignPath = None,
    settings: Settings = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the files go.")] = Path("stress"),
    fineness: Annotated[
        float, typer.Option(help="Divides the size of the elements, to check convergence.")
    ] = 1.0,
    as_json: AsJson = False,
) -> None:
    """Work out how the links bend, in a walk and with a stalled motor, and the largest safe payload."""
    checked = common.design_from(design, settings)
    from strandbeest.deform.stress import stress

    with common.shown_progress() as progress:
        summary = stress.stress(checked, out, fineness, progress)
    if as_json:
        common.print_json(summary)
    else:
        _print_summary(summary, out)
    if cause := summary["overloaded"]:
        raise CheckError(
            f"It cannot safely carry itself and {checked.file.load.payload_g:g} g: {cause}. "
            + "".join(f"{fault} " for fault in summary["walking"]["faults"])
            + "Thicker links (links.thickness) help the links most, and a lower drive.rpm the motors."
        )


def _print_summary(summary: dict[str, Any], out: Path) -> None:
    for kind, heading in (
        ("walking", "In the simulated walk"),
        ("stalled", "With one foot blocked and its motor stalled"),
    ):
        print(f"\n{heading}" + ("" if summary[kind]["valid"] else ": OUTSIDE THE MODEL'S RANGE"))
        rows = {f"  {name}": link[kind] for name, link in summary["links"].items()}
        line = "{max_stress_mpa:6.2f} MPa, bends {max_deflection_mm:.3f} mm, "
        line += "safety factor {safety_factor:5.1f}, buckling factor {buckling_factor:.1f}"
        common.print_rows({name: line.format(**figures) for name, figures in rows.items()})
        print(
            f"  The whole leg's buckling factor is {summary[kind]['leg_buckling_factor']:.1f}.",
            *summary[kind]["faults"],
        )
    print(
        f"\nThe links lie in {summary['layers']} layers, and the foot sags {summary['foot_sag_mm']:.2f} mm."
    )
    print(
        f"The largest safe payload is {summary['max_payload_g']} g: with more, {summary['payload_limit']}."
    )
    print(f"The stress maps are in {out / 'stress.html'}.")
