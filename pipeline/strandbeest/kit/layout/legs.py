"""One bay's links, with the screws that join them."""

from collections.abc import Mapping
from dataclasses import replace

from strandbeest_parts import hardware
from strandbeest_parts.part import Part

from strandbeest.kit.axes import Axis, LegPin, PivotRod
from strandbeest.kit.bodies import Body, Side
from strandbeest.kit.kit import Piece
from strandbeest.kit.layout.pieces import Pieces
from strandbeest.kit.layout.stations import Station
from strandbeest.kit.plan.plan import Plan
from strandbeest.kit.plan.stack import Spacing
from strandbeest.linkage.definition import CRANK_PIN, Linkage


def lay_leg(
    kit: Pieces,
    spacing: Spacing,
    plan: Plan,
    station: Station,
    leg: Body,
    links: Mapping[str, Part],
    shoes: Mapping[str, Part],
) -> None:
    """`leg` is any body of the leg. `links` are by name, and `shoes` by foot."""
    linkage = spacing.design.linkage
    layering = plan.layering
    axes = _axes(linkage, plan, station, leg)
    laid = {}
    for link, part in links.items():
        layer = layering.layer_of(link, turned_over=leg.mirrored)
        laid[link] = kit.lay(
            part,
            leg.joined_to(link),
            out=station.start + spacing.bottom(layer),
            z_outward=leg.mirrored,
            on=[axes[pin] for pin in linkage.links[link]],
            stage=station.stage,
        )
    for foot, shoe in shoes.items():
        shod = laid[linkage.link_of(foot)]
        on_foot = frozenset([axes[foot]])
        kit.pieces.append(replace(shod, part=shoe, axes=on_foot))
    for pin in linkage.screw_pins:
        head_at_layer_0 = layering.heads_inward[pin]
        from_head = {}
        for link in linkage.bodies_with(pin):
            from_head[laid[link]] = layering.layer_of(link, turned_over=not head_at_layer_0)
        head_inward = head_at_layer_0 != leg.mirrored
        axis = LegPin(leg.leg, pin)
        _lay_screw(kit, spacing, station, axis, layers=from_head, head_inward=head_inward)


def legs_on_pin(linkage: Linkage, phase_deg: float, pins_before: int) -> list[Body]:
    """A body for each leg on one of the left crank's pins."""
    first = pins_before * len(linkage.hands) + 1
    role = next(iter(linkage.links))
    return [
        Body(role, Side.LEFT, leg=number, phase_deg=phase_deg, mirrored=mirrored)
        for number, mirrored in enumerate(linkage.hands, first)
    ]


def _axes(linkage: Linkage, plan: Plan, station: Station, leg: Body) -> dict[str, Axis]:
    """By the linkage's pin."""
    axes: dict[str, Axis] = {pin: LegPin(leg.leg, pin) for pin in linkage.pins}
    axes[CRANK_PIN] = station.axis
    for pin in linkage.pivots:
        rod = PivotRod(pin)
        if leg.mirrored:
            image = -plan.pivots[rod].conjugate()
            rod = _rod_at(plan.pivots, image)
        axes[pin] = rod
    return axes


def _rod_at(rods: Mapping[PivotRod, complex], place: complex) -> PivotRod:
    return min(rods, key=lambda rod: abs(rods[rod] - place))


def _lay_screw(
    kit: Pieces,
    spacing: Spacing,
    station: Station,
    axis: LegPin,
    layers: Mapping[Piece, int],
    head_inward: bool,
) -> None:
    """`layers` count from the head's side. The whole stack moves with the link under the head."""
    sizes = spacing.design.hardware
    link = min(layers, key=layers.__getitem__)
    in_part = link.part.frames[axis.pin].at
    at = in_part.conjugate() if link.flipped else in_part
    link_layers = list(layers.values())
    stack = spacing.screw_stack(axis.pin, link_layers)

    def lay(part: Part, height: float) -> Piece:
        out = station.start + height if head_inward else station.end - height - part.height
        return kit.lay(
            part, link.body, out, at=at, z_outward=head_inward, on=[axis], stage=station.stage
        )

    screw = lay(hardware.screw(sizes, stack.length), stack.head)
    for part, height in spacing.between_links(axis.pin, link_layers):
        lay(part, height)
    lay(hardware.washer(sizes), stack.nut - sizes.washer.thickness)
    nut = lay(hardware.nut(sizes), stack.nut)
    kit.fasten(axis, screw, nut)
