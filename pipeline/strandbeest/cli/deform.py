"""strandbeest deform"""

from pathlib import Path
from typing import Annotated

import typer

from strandbeest.cli import common
from strandbeest.cli.common import AsJson
from strandbeest.cli.parse import numbers
from strandbeest.errors import CheckError


def deform(
    solid: Annotated[Path, typer.Argument(metavar="SOLID.step", help="One solid.")],
    material: Annotated[
        str,
        typer.Option(
            metavar="M", help="pla, petg, tpu, a plastic's file; or E,NU,DENSITY in MPa and kg/m³."
        ),
    ] = "pla",
    resolution: Annotated[
        float | None, typer.Option(metavar="MM", help="Element size. By default, from the solid.")
    ] = None,
    wall: Annotated[
        list[str] | None,
        typer.Option(metavar="PX,PY,PZ,NX,NY,NZ", help="Hold all behind this plane. Repeat it."),
    ] = None,
    force_density: Annotated[str, typer.Option(metavar="FX,FY,FZ", help="In N/m³.")] = "0,0,0",
    gravity: Annotated[
        bool, typer.Option("--gravity", help="Add its own weight, along -z.")
    ] = False,
    out: Annotated[
        Path, typer.Option(metavar="FILE.vtu", help="For ParaView. A PNG goes beside it.")
    ] = Path("deformed.vtu"),
    as_json: AsJson = False,
) -> None:
    """Bend any solid under a steady load."""
    common.check_outputs("deform", {"--out": (out, ".vtu")}, solid)
    walls, force = (
        [numbers("--wall", each, 6) for each in wall or []],
        numbers("--force-density", force_density, 3),
    )
    from strandbeest.deform import Material

    if "," in material and not material.lower().endswith(".toml"):
        modulus, ratio, density = numbers("--material", material, 3)
        made_of = Material(modulus, ratio, density)
    else:
        made_of = Material.named(material)
    from strandbeest.deform.bend import bend

    with common.shown_progress() as progress:
        summary = bend(
            solid,
            made_of,
            walls,
            force,
            gravity=gravity,
            resolution_mm=resolution,
            out=out,
            progress=progress,
        )
    if as_json:
        common.print_json(summary)
    if not summary["valid"]:
        raise CheckError(
            f"The result in {out} is outside the model's range: {' '.join(summary['faults'])}"
        )
    if not as_json:
        where = ", ".join(f"{each:.1f}" for each in summary["max_stress_at_mm"])
        print(
            f"It moves by up to {summary['max_displacement_mm']:.4g} mm. "
            f"The peak stress is {summary['max_stress_mpa']:.4g} MPa, at ({where})."
        )
        print(
            f"At a wall or a sharp inside corner, a peak grows with a finer mesh. "
            f"See {out} and {out.with_suffix('.png')}."
        )
