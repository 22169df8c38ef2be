"""strandbeest mobility"""

from dataclasses import asdict
from typing import Annotated, Literal

import typer

from strandbeest.cli.common import AsJson, DesignPath, Settings, design_from, print_json, print_rows


def mobility(
    design: DesignPath = None,
    settings: Settings = None,
    legs: Annotated[int | None, typer.Option(help="Any number, instead of the design's.")] = None,
    cranks: Annotated[
        int | None, typer.Option(help="By default 1 for fewer than 8 legs, and else 2.")
    ] = None,
    base: Annotated[Literal["fixed", "free"], typer.Option(case_sensitive=False)] = "free",
    cylindrical: Annotated[
        int | None,
        typer.Option(
            metavar="K", help="Axial play on K loop joints a leg, instead of the design's."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Count bodies, loops, constraints and degrees of freedom, and find loops that would bind."""
    from strandbeest.design import analyse

    counts = analyse.mobility(
        design_from(design, settings), legs, cranks, base == "free", cylindrical
    )
    if as_json:
        print_json(asdict(counts))
        return
    print_rows(
        {
            "Moving bodies": counts.bodies,
            "Joints": counts.joints,
            "Loops": counts.loops,
            "Constraints": counts.constraints,
            "Non-redundant": counts.non_redundant,
            "States": counts.states,
            "Minimum DOF, as Simscape counts": counts.min_dof,
            "True DOF, from the Jacobian's rank": counts.true_dof,
        }
    )
    if not counts.binding_loops:
        print("\nEvery loop has axial play, so none would bind.")
        return
    print(
        f"\n{len(counts.binding_loops)} loops lack axial play and would bind. Give one joint in each some:"
    )
    kinds = [", ".join(loop) for loop in counts.binding_roles]
    for kind in dict.fromkeys(kinds):
        print(f"  {kinds.count(kind)} × {kind}")
