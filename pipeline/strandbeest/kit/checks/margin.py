"""What a check that passed reports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Margin:
    check: str
    margin: float
    unit: str
    where: str
