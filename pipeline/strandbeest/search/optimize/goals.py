"""What a search is to reach: limits that must hold, and objectives to push."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from strandbeest.errors import ArgumentError, InputError, suggest
from strandbeest.linkage.path import VARYING_FIGURES, PathFigures

PATH_FIGURES = (*VARYING_FIGURES, "fit_error_mm")
WALK_FIGURES = ("distance_m", "bob_mm", "mean_torque_nm", "cost_of_transport", "mass_g")
HIGHER = 1
LOWER = -1
"""The signs that say which way a figure is wanted."""

_SOUND_TRANSMISSION_DEG = 15
"""A leg whose transmission angle stays above this is taken to be well clear of a jam."""
_ALL_SHORTFALLS_WEIGHT = 0.3
"""How much the sum of the shortfalls counts, beside the worst one."""
_MOST_GAIN = 30
"""Keeps the exponential of the gains finite and above 0."""
_JUST_BELOW_ZERO = 1e-9
"""Taken off the cost, so that a limit that holds exactly still costs less than 0."""
_LIMIT = re.compile(
    r"\s*(?P<figure>\w+)"
    r"\s*(?P<comparison>[<>])=?"
    r"\s*(?P<value>\d*\.?\d+(?:e[+-]?\d{1,2})?)"
    r"\s*(?P<times>x?)\s*"
)

Figures = Mapping[str, float]


@dataclass(frozen=True)
class Limit:
    text: str
    figure: str
    sign: int
    """`HIGHER` for at least, and `LOWER` for at most."""
    value: float
    is_relative: bool
    """Whether the value is a multiple of the starting design's figure."""

    def shortfall(self, figures: Figures, start: Figures) -> float:
        """As a share of the bound. It is negative where the limit holds."""
        bound = self.value
        if self.is_relative:
            bound *= start[self.figure]
        return self.sign * (bound - figures[self.figure]) / (bound or 1)


@dataclass(frozen=True)
class Goals:
    limits: tuple[Limit, ...]
    objectives: dict[str, int]
    """Each figure's sign. With none, the search widens its narrowest margin on the limits."""

    @property
    def named(self) -> list[str]:
        limited = [limit.figure for limit in self.limits]
        return list(dict.fromkeys([*self.objectives, *limited]))

    @property
    def trade_offs(self) -> dict[str, int]:
        """The objectives and, unless there are several, the figures limited on one side only."""
        if len(self.objectives) > 1:
            return self.objectives
        sides = {(limit.figure, limit.sign) for limit in self.limits}
        signs = dict(self.objectives)
        for limit in self.limits:
            is_one_sided = (limit.figure, -limit.sign) not in sides
            if is_one_sided:
                signs.setdefault(limit.figure, limit.sign)
        return signs

    def broken(self, figures: Figures, start: Figures) -> list[Limit]:
        return [limit for limit in self._limits_on(figures) if limit.shortfall(figures, start) > 0]

    def cost(self, figures: Figures, start: Figures, weights: Sequence[float]) -> float:
        """Below 0 if every limit holds, and else up to 1.

        Figures that are not measured yet are passed over.
        """
        shortfalls = {limit: limit.shortfall(figures, start) for limit in self._limits_on(figures)}
        unmet = [each for each in shortfalls.values() if each > 0]
        if unmet:
            return 1 - 1 / (1 + max(unmet) + _ALL_SHORTFALLS_WEIGHT * sum(unmet))
        gains = self._gains(figures, start, weights)
        if gains:
            total_gain = np.clip(sum(gains), -_MOST_GAIN, _MOST_GAIN)
            return -float(np.exp(total_gain))
        trade_offs = self.trade_offs
        one_sided = [each for limit, each in shortfalls.items() if limit.figure in trade_offs]
        return max(one_sided, default=0.0) - _JUST_BELOW_ZERO

    def _limits_on(self, figures: Figures) -> list[Limit]:
        return [limit for limit in self.limits if limit.figure in figures]

    def _gains(self, figures: Figures, start: Figures, weights: Sequence[float]) -> list[float]:
        """How much better each measured objective is, as a weighted share of the start's."""
        gains = []
        for (name, sign), weight in zip(self.objectives.items(), weights, strict=False):
            if name in figures:
                change = figures[name] / (start[name] or 1) - 1
                gains.append(weight * sign * change)
        return gains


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
    """`fitting` says whether there is a foot path to follow."""
    objectives = {name.strip().lower(): HIGHER for name in maximize}
    objectives |= {name.strip().lower(): LOWER for name in minimize}
    if len(objectives) < len(maximize) + len(minimize):
        raise InputError("A figure to maximise or minimise is named twice. Give each once.")
    known = [*PATH_FIGURES, *WALK_FIGURES]
    if fitting:
        objectives.setdefault("fit_error_mm", LOWER)
    else:
        known.remove("fit_error_mm")
    limits = tuple(_parse_limit(text) for text in require)
    goals = Goals(limits=limits, objectives=objectives)
    for name in goals.named:
        if name not in known:
            choices = suggest(name, known)
            raise InputError(f"{name} is not a figure that this search measures. {choices}")
    return goals


def _parse_limit(text: str) -> Limit:
    found = _LIMIT.fullmatch(text.lower())
    if not found:
        reason = 'should be like "bob_mm<=0.5", or "bob_mm<=0.5x" for half the start\'s.'
        raise ArgumentError.of("require", text, reason)
    return Limit(
        text=text,
        figure=found["figure"],
        sign=HIGHER if found["comparison"] == ">" else LOWER,
        value=float(found["value"]),
        is_relative=bool(found["times"]),
    )
