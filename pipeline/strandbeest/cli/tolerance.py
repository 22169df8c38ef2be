"""strandbeest tolerance"""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from strandbeest.cli.inputs import design_from
from strandbeest.cli.options import AsJson, DesignPath, Seed, Settings
from strandbeest.cli.printing import print_json, print_rows

if TYPE_CHECKING:
    from strandbeest.search.tolerance import Tolerance

Samples = Annotated[int, typer.Option(metavar="N", help="How many legs to draw.")]
LengthError = Annotated[
    float,
    typer.Option(metavar="MM", help="Each length is out by up to this."),
]
HoleError = Annotated[
    float,
    typer.Option(metavar="MM", help="Each hole's diameter is out by up to this."),
]


def tolerance(
    design: DesignPath = None,
    settings: Settings = None,
    samples: Samples = 100_000,
    length_error: LengthError = 0.2,
    hole_error: HoleError = 0.1,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Sample printing errors: the chance of a jam, the spread of the path, and the
    loosest fit for each joint.
    """
    from strandbeest.search.tolerance import tolerance as sample_errors

    found = sample_errors(
        design_from(design, settings),
        samples=samples,
        length_error_mm=length_error,
        hole_error_mm=hole_error,
        seed=seed,
    )
    if as_json:
        print_json(asdict(found))
        return
    low, high = found.jam_interval
    interval = f"95% interval {low:.3%} to {high:.3%}"
    print(f"Of {samples:,} legs, {found.jam_probability:.3%} jam ({interval}).")
    if found.spread:
        _print_spread(found)
    _print_joints(found)


def _print_spread(found: "Tolerance") -> None:
    print("\n95% of the legs that turn have")
    rows = {}
    for name, spread in found.spread.items():
        rows[name] = f"{spread.low:.4g} to {spread.high:.4g}"
    print_rows(rows, indent="  ")


def _print_joints(found: "Tolerance") -> None:
    print("\nJoints, by how far their play can move the foot")
    rows = {}
    for each in found.joints:
        fit = each.loosest_fit or "none is safe"
        rows[each.joint] = f"{each.foot_error_mm:.2f} mm; loosest fit: {fit}"
    print_rows(rows, indent="  ")
