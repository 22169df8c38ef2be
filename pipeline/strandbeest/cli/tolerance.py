"""strandbeest tolerance"""

from dataclasses import asdict
from typing import Annotated

import typer

from strandbeest.cli import common
from strandbeest.cli.common import AsJson, DesignPath, Seed, Settings


def tolerance(
    design: DesignPath = None,
    settings: Settings = None,
    samples: Annotated[int, typer.Option(metavar="N", help="How many legs to draw.")] = 100_000,
    length_error: Annotated[
        float, typer.Option(metavar="MM", help="Each length is out by up to this.")
    ] = 0.2,
    hole_error: Annotated[
        float, typer.Option(metavar="MM", help="Each hole's diameter is out by up to this.")
    ] = 0.1,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Sample printing errors: the chance of a jam, the spread of the path, and the loosest fit for each joint."""
    from strandbeest.search import tolerance

    result = tolerance.tolerance(
        common.design_from(design, settings), samples, length_error, hole_error, seed
    )
    if as_json:
        common.print_json(asdict(result))
        return
    low, high = result.jam_interval
    print(
        f"Of {samples:,} legs, {result.jam_probability:.3%} jam (95% interval {low:.3%} to {high:.3%})."
    )
    if result.spread:
        print("\n95% of the legs that turn have")
        common.print_rows(
            {
                f"  {name}": f"{each.low:.4g} to {each.high:.4g}"
                for name, each in result.spread.items()
            }
        )
    print("\nJoints, by how far their play can move the foot")
    common.print_rows(
        {
            f"  {each.joint}": f"{each.foot_error_mm:.2f} mm; loosest fit: {each.loosest_fit or 'none is safe'}"
            for each in result.joints
        }
    )
