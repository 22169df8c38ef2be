"""The bill of materials."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, fields

from strandbeest_parts.part import Part

from strandbeest.files.spreadsheet import csv_bytes
from strandbeest.kit.kit import Kit
from strandbeest.kit.mass.inertia import Inertia

_KINDS = ("printed", "hardware", "bought")


@dataclass(frozen=True)
class Item:
    item: str
    kind: str
    quantity: int
    unit_mass_g: float
    file: str


def bill_of_materials(kit: Kit, inertias: Mapping[Part, Inertia]) -> list[Item]:
    items = [
        Item(
            part.title or part.name,
            part.kind,
            quantity,
            round(inertias[part].mass, 4),
            f"parts/{part.name}.stl" if part.kind == "printed" else "",
        )
        for part, quantity in kit.quantities.items()
        if part.family != "shaft"
    ]
    return sorted(items, key=lambda item: (_KINDS.index(item.kind), item.item))


def bom_csv(items: Sequence[Item]) -> bytes:
    return csv_bytes([[field.name for field in fields(Item)], *map(astuple, items)])


def total_g(items: Sequence[Item], kind: str | None = None) -> float:
    return sum(item.quantity * item.unit_mass_g for item in items if kind in (None, item.kind))
