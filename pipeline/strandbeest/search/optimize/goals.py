"""What a search is to reach: limits that must hold, and objectives to push."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from strandbeest.errors import ArgumentError, InputError, suggest
from strandbeest.linkage.path import PathFigures

PATH_FIGURES = (
    *("width_mm", "height_mm", "stance_fraction", "stride_mm"),
    *("min_transmission_deg", "jam_margin_mm", "leg_height_mm", "fit_error_mm"),
)
WALK_FIGURES = ("distance_m", "bob_mm", "mean_torque_nm", "cost_of_transport", "mass_g")
_SOUND_TRANSMISSION_DEG = 15
_LIMIT = re.compile(r"\s*(\w+)\s*([<>])=?\s*(\d*\.?\d+(?:e[+-]?\d{1,2})?)\s*(x?)\s*")

Figures = Mapping[str, float]


@dataclass(frozen=True)
class Limit:
    text: str
    figure: str
    sign: int
    """1 for at least, and -1 for at most."""
    value: float
    is_relative: bool

    def shortfall(self, figures: Figures, start: Figures) -> float:
        """As a share of the bound. It is negative where the limit holds."""
        bound = self.value * (start[self.figure] if self.is_relative else 1)
        return self.sign * (bound - figures[self.figure]) / (bound or 1)


@dataclass(frozen=True)
class Goals:
    limits: tuple[Limit, ...]
    objectives: dict[str, int]
    """1 to maximise, and -1 to minimise. With none, the search widens its narrowest margin on the limits."""

    @property
    def named(self) -> list[str]:
        return list(dict.fromkeys([*self.objectives, *(limit.figure for limit in self.limits)]))

    @property
    def trade_offs(self) -> dict[str, int]:
        """The objectives, and the figures that are limited on one side only."""
        banded = {
            one.figure
            for one in self.limits
            for other in self.limits
            if (one.figure, -one.sign) == (other.figure, other.sign)
        }
        one_sided = {
            limit.figure: limit.sign for limit in self.limits if limit.figure not in banded
        }
        return (
            self.objectives
            if len(self.objectives) > 1
            else self.objectives | one_sided | self.objectives
        )

    def broken(self, figures: Figures, start: Figures) -> list[Limit]:
        return [
            limit
            for limit in self.limits
            if limit.figure in figures and limit.shortfall(figures, start) > 0
        ]

    def cost(self, figures: Figures, start: Figures, weights: Sequence[float]) -> float:
        """Below 0 if every limit holds, and else up to 1. Figures that are not measured yet are passed over."""
        shortfalls = {
            limit: limit.shortfall(figures, start)
            for limit in self.limits
            if limit.figure in figures
        }
        if excess := [each for each in shortfalls.values() if each > 0]:
            return 1 - 1 / (1 + max(excess) + 0.3 * sum(excess))
        pairs = zip(self.objectives.items(), weights, strict=False)
        if gains := [
            w * sign * (figures[name] / (start[name] or 1) - 1)
            for (name, sign), w in pairs
            if name in figures
        ]:
            return -float(np.exp(np.clip(sum(gains), -30, 30)))
        return (
            max(
                (each for limit, each in shortfalls.items() if limit.figure in self.trade_offs),
                default=0.0,
            )
            - 1e-9
        )


def better_all_round(start: PathFigures) -> list[str]:
    """A leg as near a jam as Jansen's has much to gain. Of a sound one, less is asked."""
    if start.min_transmission_deg < _SOUND_TRANSMISSION_DEG:
        gains = ["min_transmission_deg>=2x", "bob_mm<=0.5x", "height_mm>=1.5x"]
    else:
        gains = ["min_transmission_deg>=1x", "bob_mm<=0.8x", "height_mm>=1x"]
    return [
        *gains,
        "distance_m>=1x",
        "cost_of_transport<=1x",
        "leg_height_mm>=0.98x",
        "leg_height_mm<=1.02x",
    ]


def parse_goals(
    maximize: Sequence[str], minimize: Sequence[str], require: Sequence[str], fitting: bool
) -> Goals:
    objectives = {
        name.strip().lower(): sign
        for names, sign in ((maximize, 1), (minimize, -1))
        for name in names
    }
    if len(objectives) < len(maximize) + len(minimize):
        raise InputError("A figure to maximise or minimise is named twice. Give each once.")
    if fitting:
        objectives.setdefault("fit_error_mm", -1)
    limits = []
    for text in require:
        if not (found := _LIMIT.fullmatch(text.lower())):
            raise ArgumentError.of(
                "require",
                text,
                'should be like "bob_mm<=0.5", or "bob_mm<=0.5x" for half the start\'s.',
            )
        limits.append(
            Limit(text, found[1], 1 if found[2] == ">" else -1, float(found[3]), bool(found[4]))
        )
    goals = Goals(tuple(limits), objectives)
    known = [name for name in PATH_FIGURES + WALK_FIGURES if fitting or name != "fit_error_mm"]
    for name in goals.named:
        if name not in known:
            raise InputError(
                f"{name} is not a figure that this search measures. {suggest(name, known)}"
            )
    return goals
