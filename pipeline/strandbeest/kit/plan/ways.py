"""The two ways round that a screw can go, and the room that each takes in its bay."""

from dataclasses import dataclass
from functools import lru_cache

from strandbeest.kit.plan.stack import AXIAL_SAFE_GAP_MM, Spacing

_ROUNDING_MM = 1e-6
"""So that a gap of exactly the margin is enough."""


@dataclass(frozen=True)
class Way:
    """One way round for a screw. Heights are in the bay, in mm."""

    head_inward: bool
    low: float
    high: float
    passes: int
    """The layers that it passes, as bits."""
    inward_overhang: float
    """How far it reaches past the bay's inner face, margin included."""
    outward_overhang: float

    @property
    def overhangs(self) -> bool:
        return self.inward_overhang > 0 or self.outward_overhang > 0


def axial_margin(spacing: Spacing) -> float:
    """How far apart in height two things must lie if they meet in 2D."""
    return spacing.largest_float + AXIAL_SAFE_GAP_MM - _ROUNDING_MM


@lru_cache(maxsize=4096)
def screw_ways(spacing: Spacing, count: int, pin: str, layers: tuple[int, ...]) -> tuple[Way, Way]:
    """For the screw through links in `layers`, in a bay of `count` layers."""
    width = spacing.bottom(count)
    upright = spacing.screw_stack(pin, layers)
    turned_layers = [count - 1 - layer for layer in layers]
    turned = spacing.screw_stack(pin, turned_layers)
    return (
        _way(spacing, count, head_inward=True, low=upright.head, high=upright.tip),
        _way(spacing, count, head_inward=False, low=width - turned.tip, high=width - turned.head),
    )


def _way(spacing: Spacing, count: int, *, head_inward: bool, low: float, high: float) -> Way:
    width = spacing.bottom(count)
    margin = axial_margin(spacing)
    passes = 0
    for layer in range(count):
        if low < spacing.top(layer) + margin and spacing.bottom(layer) < high + margin:
            passes |= 1 << layer
    return Way(
        head_inward=head_inward,
        low=low,
        high=high,
        passes=passes,
        inward_overhang=max(0, margin - low),
        outward_overhang=max(0, high + margin - width),
    )
