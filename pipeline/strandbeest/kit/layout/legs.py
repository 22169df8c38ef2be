"""One bay's links, with the screws that join them."""

from collections.abc import Mapping
from dataclasses import replace

from strandbeest_parts import hardware
from strandbeest_parts.part import Part

from strandbeest.kit.kit import Body, Fastener, Piece, Pieces
from strandbeest.kit.layout.shoes import shoes_for
from strandbeest.kit.layout.stations import Station
from strandbeest.kit.plan.plan import Plan
from strandbeest.kit.plan.stack import Spacing
from strandbeest.linkage.definition import CRANK_PIN


def lay_legs(
    kit: Pieces, spacing: Spacing, plan: Plan, links: Mapping[str, Part], station: Station
) -> None:
    linkage = spacing.design.linkage
    rods, layering = plan.pivots, plan.layering
    for mirrored in linkage.hands:
        leg = (station.bay or 0) * len(linkage.hands) + mirrored + 1
        layers = {
            link: layering.count - 1 - layer if mirrored else layer
            for link, layer in layering.layers.items()
        }
        axes = {pin: f"leg {leg} pin {pin}" for pin in linkage.pins} | {CRANK_PIN: station.axis}
        axes |= {
            pin: f"rod {_rod_at(rods, -rods[pin].conjugate()) if mirrored else pin}"
            for pin in linkage.pivots
        }
        laid = {
            link: kit.lay(
                part,
                Body(link, "left", leg, station.phase_deg, mirrored),
                station.start + spacing.bottom(layers[link]),
                z_outward=mirrored,
                on=tuple(axes[pin] for pin in linkage.links[link]),
                step=station.step,
            )
            for link, part in links.items()
        }
        for foot, shoe in shoes_for(spacing.design, links).items():
            shod = laid[linkage.link_of(foot)]
            kit.pieces.append(replace(shod, part=shoe, axes=frozenset({axes[foot]})))
        for pin in linkage.screw_pins:
            head_inward = layering.heads_inward[pin] != mirrored
            from_head = {
                laid[link]: layers[link] if head_inward else layering.count - 1 - layers[link]
                for link in linkage.bodies_with(pin)
            }
            _lay_screw(kit, spacing, station, pin, axes[pin], from_head, head_inward)


def _rod_at(rods: Mapping[str, complex], place: complex) -> str:
    return min(rods, key=lambda name: abs(rods[name] - place))


def _lay_screw(
    kit: Pieces,
    spacing: Spacing,
    station: Station,
    pin: str,
    axis: str,
    layers: Mapping[Piece, int],
    head_inward: bool,
) -> None:
    """`layers` count from the head's side. The whole stack moves with the link under the head."""
    link = min(layers, key=layers.__getitem__)
    at = link.part.frames[pin].at
    stack = spacing.screw_stack(pin, list(layers.values()))

    def lay(part: Part, height: float) -> Piece:
        out = station.start + height if head_inward else station.end - height - part.height
        place = at.conjugate() if link.flipped else at
        return kit.lay(
            part, link.body, out, at=place, z_outward=head_inward, on=(axis,), step=station.step
        )

    screw = lay(hardware.screw(stack.length), stack.head)
    for part, height in spacing.between_links(pin, list(layers.values())):
        lay(part, height)
    lay(hardware.washer(), stack.nut - hardware.WASHER_THICKNESS)
    kit.fasteners.append(Fastener(axis, screw, lay(hardware.nut(), stack.nut)))
