"""What the guide calls a piece."""

from collections import Counter
from collections.abc import Iterable

from strandbeest_parts.family import Family

from strandbeest.kit.kit import Piece


def counted(pieces: Iterable[Piece]) -> Counter[str]:
    """By their full names. A shaft comes with its motor, so it is not counted."""
    parts = [piece.part for piece in pieces if piece.part.family is not Family.SHAFT]
    return Counter(part.title or part.name for part in parts)


def short_name(piece: Piece) -> str:
    return piece.part.nickname or piece.part.name


def short_name_and_leg(piece: Piece) -> str:
    if piece.body.leg:
        return f"{short_name(piece)}, leg {piece.body.leg}"
    return short_name(piece)
