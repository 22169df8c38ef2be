"""strandbeest mobility"""

from collections import Counter
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from strandbeest.cli.inputs import design_from
from strandbeest.cli.options import AsJson, DesignPath, Settings
from strandbeest.cli.printing import print_json, print_rows

if TYPE_CHECKING:
    from strandbeest.linkage.mobility import Mobility

Legs = Annotated[int | None, typer.Option(help="Any number, instead of the design's.")]
Cranks = Annotated[
    int | None,
    typer.Option(help="By default 1 for fewer than 8 legs, and else 2."),
]
Base = Annotated[Literal["fixed", "free"], typer.Option(case_sensitive=False)]
Cylindrical = Annotated[
    int | None,
    typer.Option(metavar="K", help="Axial play on K loop joints a leg, instead of the design's."),
]


def mobility(
    design: DesignPath = None,
    settings: Settings = None,
    legs: Legs = None,
    cranks: Cranks = None,
    base: Base = "free",
    cylindrical: Cylindrical = None,
    as_json: AsJson = False,
) -> None:
    """Count bodies, loops, constraints and degrees of freedom, and find loops that would bind."""
    from strandbeest.design import analyse

    counts = analyse.mobility(
        design_from(design, settings),
        legs=legs,
        cranks=cranks,
        free_base=base == "free",
        cylindrical=cylindrical,
    )
    if as_json:
        print_json(asdict(counts))
        return
    rows = {
        "Moving bodies": counts.bodies,
        "Joints": counts.joints,
        "Loops": counts.loops,
        "Constraints": counts.constraints,
        "Non-redundant": counts.non_redundant,
        "States": counts.states,
        "Minimum DOF, as Simscape counts": counts.min_dof,
        "True DOF, from the Jacobian's rank": counts.true_dof,
    }
    print_rows(rows)
    _print_binding_loops(counts)


def _print_binding_loops(counts: "Mobility") -> None:
    if not counts.binding_loops:
        print("\nEvery loop has axial play, so none would bind.")
        return
    binding = len(counts.binding_loops)
    print(f"\n{binding} loops lack axial play and would bind. Give one joint in each some:")
    kinds = Counter(", ".join(roles) for roles in counts.binding_roles)
    for kind, count in kinds.items():
        print(f"  {count} × {kind}")
