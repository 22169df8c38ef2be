"""Design to checked kit. Nothing here needs CadQuery."""

from strandbeest.arguments import checked_types
from strandbeest.design.design import Design
from strandbeest.kit.checks.bed import check_bed
from strandbeest.kit.checks.fasteners import check_nuts, check_screw_order
from strandbeest.kit.checks.ground import check_ground
from strandbeest.kit.checks.interference import check_interference
from strandbeest.kit.checks.margin import Margin
from strandbeest.kit.kit import Kit
from strandbeest.kit.layout.machine import lay_out
from strandbeest.kit.plan.plan import plan_kit

CHECKS = (check_bed, check_ground, check_interference, check_nuts, check_screw_order)


@checked_types
def make_kit(design: Design) -> Kit:
    return lay_out(design, plan_kit(design))


@checked_types
def check_kit(kit: Kit) -> list[Margin]:
    return [check(kit) for check in CHECKS]
