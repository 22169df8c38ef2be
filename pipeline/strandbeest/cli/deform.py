"""strandbeest deform"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from strandbeest.cli.options import AsJson
from strandbeest.cli.outputs import Outputs
from strandbeest.cli.parse import numbers
from strandbeest.cli.printing import print_json
from strandbeest.cli.progress import shown_progress
from strandbeest.errors import CheckError

if TYPE_CHECKING:
    from strandbeest.deform import Material
    from strandbeest.deform.bend import Bend

Solid = Annotated[Path, typer.Argument(metavar="SOLID.step", help="One solid.")]
MadeOf = Annotated[
    str,
    typer.Option(
        metavar="M",
        help="pla, petg, tpu, a plastic's file; or E,NU,DENSITY in MPa and kg/m³.",
    ),
]
Resolution = Annotated[
    float | None,
    typer.Option(metavar="MM", help="Element size. By default, from the solid."),
]
Walls = Annotated[
    list[str] | None,
    typer.Option(metavar="PX,PY,PZ,NX,NY,NZ", help="Hold all behind this plane. Repeat it."),
]
ForceDensity = Annotated[str, typer.Option(metavar="FX,FY,FZ", help="In N/m³.")]
Gravity = Annotated[bool, typer.Option("--gravity", help="Add its own weight, along -z.")]
OutMesh = Annotated[
    Path,
    typer.Option(metavar="FILE.vtu", help="For ParaView. A PNG goes beside it."),
]


def deform(
    solid: Solid,
    material: MadeOf = "pla",
    resolution: Resolution = None,
    wall: Walls = None,
    force_density: ForceDensity = "0,0,0",
    gravity: Gravity = False,
    out: OutMesh = Path("deformed.vtu"),
    as_json: AsJson = False,
) -> None:
    """Bend any solid under a steady load."""
    Outputs("deform", inputs=[solid]).check("--out", out, endings=[".vtu"])
    walls = [numbers("--wall", each, count=6) for each in wall or []]
    force = numbers("--force-density", force_density, count=3)
    made_of = _material_from(material)
    from strandbeest.deform.bend import bend

    with shown_progress() as progress:
        bent = bend(
            solid,
            material=made_of,
            walls=walls,
            force_density_n_m3=force,
            gravity=gravity,
            resolution_mm=resolution,
            out=out,
            progress=progress,
        )
    if as_json:
        print_json(bent)
    if not bent.valid:
        faults = " ".join(bent.faults)
        raise CheckError(f"The result in {out} is outside the model's range: {faults}")
    if not as_json:
        _print_summary(bent, out)


def _material_from(text: str) -> "Material":
    from strandbeest.deform import Material

    is_file = text.lower().endswith(".toml")
    if is_file or "," not in text:
        return Material.named(text)
    modulus, ratio, density = numbers("--material", text, count=3)
    return Material(youngs_modulus_mpa=modulus, poisson_ratio=ratio, density_kg_m3=density)


def _print_summary(bent: "Bend", out: Path) -> None:
    where = ", ".join(f"{each:.1f}" for each in bent.max_stress_at_mm)
    print(
        f"It moves by up to {bent.max_displacement_mm:.4g} mm. "
        f"The peak stress is {bent.max_stress_mpa:.4g} MPa, at ({where})."
    )
    print(
        "At a wall or a sharp inside corner, a peak grows with a finer mesh. "
        f"See {out} and {out.with_suffix('.png')}."
    )
