"""What sort of thing a part is. It loads no geometry, so a list of parts can be read quickly."""

from enum import Enum


class Family(Enum):
    """What a part is for."""

    LINK = "link"
    SHOE = "shoe"
    WEB = "web"
    PLATE = "plate"
    DECK = "deck"
    STOP = "stop"
    PILLAR = "pillar"
    SPACER = "spacer"
    SHIM = "shim"
    COUPON = "coupon"
    SCREW = "screw"
    NUT = "nut"
    WASHER = "washer"
    ROD = "rod"
    MOTOR = "motor"
    SHAFT = "shaft"
    BATTERY = "battery"
    PAYLOAD = "payload"


class Kind(Enum):
    """How a part is come by, in the order of the bill of materials."""

    PRINTED = "printed"
    HARDWARE = "hardware"
    BOUGHT = "bought"


def load_title(family: Family, mass_g: float) -> str:
    """What a battery or a payload is listed as."""
    return f"{family.value}, {mass_g:g} g"
