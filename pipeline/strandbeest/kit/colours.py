"""The colour that each part has in every picture and model."""

from strandbeest_parts.part import Part

from strandbeest.kit.kit import Kit

Colour = tuple[float, float, float]

_STEEL = (0.72, 0.74, 0.77)
_LINK_SHADES = ((0.97, 0.80, 0.42), (0.93, 0.62, 0.20), (0.99, 0.91, 0.70))
_BY_FAMILY: dict[str, Colour] = {
    "crank": (0.84, 0.30, 0.20),
    "shim": (0.84, 0.30, 0.20),
    "motor": (0.55, 0.52, 0.42),
    "battery": (0.16, 0.17, 0.20),
    "shoe": (0.15, 0.15, 0.17),
    "payload": (0.42, 0.55, 0.35),
} | dict.fromkeys(("plate", "deck", "pillar", "spacer", "stop"), (0.20, 0.42, 0.52))


def colour_of(kit: Kit, part: Part) -> Colour:
    """Links take a shade from their layer, so that those which cross can be told apart."""
    if part.family == "link":
        return _LINK_SHADES[kit.plan.layering.layers[part.name] % len(_LINK_SHADES)]
    return _BY_FAMILY.get(part.family, _STEEL)
