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
    layers = {link: layering.layer_of(link, turned_over=leg.mirrored) for link in links}
    laid = {
        link: kit.lay(
            part,
            leg.joined_to(link),
            station.start + spacing.bottom(layers[link]),
            z_outward=leg.mirrored,
            on=[axes[pin] for pin in linkage.links[link]],
            stage=station.stage,
        )
        for link, part in links.items()
    }
    for foot, shoe in shoes.items():
        shod = laid[linkage.link_of(foot)]
        kit.pieces.append(replace(shod, part=shoe, axes=frozenset([axes[foot]])))
    for pin in linkage.screw_pins:
        from_head = {
            laid[link]: layering.layer_of(link, turned_over=not layering.heads_inward[pin])
            for link in linkage.bodies_with(pin)
        }
        head_inward = layering.heads_inward[pin] != leg.mirrored
        _lay_screw(kit, spacing, station, LegPin(leg.leg, pin), from_head, head_inward)


def legs_at(linkage: Linkage, station: Station, bays_before: int) -> list[Body]:
    """A body for each leg on a station's crank pin."""
    first = bays_before * len(linkage.hands) + 1
    role = next(iter(linkage.links))
    return [
        Body(role, Side.LEFT, leg=number, phase_deg=station.phase_deg, mirrored=mirrored)
        for number, mirrored in enumerate(linkage.hands, first)
    ]


def _axes(linkage: Linkage, plan: Plan, station: Station, leg: Body) -> dict[str, Axis]:
    """By the linkage's pin."""
    axes: dict[str, Axis] = {pin: LegPin(leg.leg, pin) for pin in linkage.pins}
    axes[CRANK_PIN] = station.axis
    for pin in linkage.pivots:
        rod = PivotRod(pin)
        axes[pin] = _rod_at(plan.pivots, -plan.pivots[rod].conjugate()) if leg.mirrored else rod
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
    stack = spacing.screw_stack(axis.pin, list(layers.values()))

    def lay(part: Part, height: float) -> Piece:
        out = station.start + height if head_inward else station.end - height - part.height
        return kit.lay(
            part, link.body, out, at=at, z_outward=head_inward, on=[axis], stage=station.stage
        )

    screw = lay(hardware.screw(sizes, stack.length), stack.head)
    for part, height in spacing.between_links(axis.pin, list(layers.values())):
        lay(part, height)
    lay(hardware.washer(sizes), stack.nut - sizes.washer.thickness)
    nut = lay(hardware.nut(sizes), stack.nut)
    kit.fasten(axis, screw, nut)
