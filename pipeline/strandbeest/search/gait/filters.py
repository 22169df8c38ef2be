"""The filters that a gait must pass."""

from dataclasses import dataclass

from strandbeest.search.gait.figures import GaitFigures

LEAST_STRAIGHTNESS = 5
"""The usual bound on forward travel over sideways deviation. It is assumed."""
_SCALE_OF_A_ZERO_BOUND = 0.1
"""A shortfall is a share of its bound, or of this where the bound is 0."""


@dataclass(frozen=True)
class AtLeast:
    bound: float

    def missed_by(self, figure: float, spare: float) -> float:
        return self.bound * (1 + spare) - figure


@dataclass(frozen=True)
class AtMost:
    bound: float

    def missed_by(self, figure: float, spare: float) -> float:
        return figure - self.bound * (1 - spare)


@dataclass(frozen=True, kw_only=True)
class Filters:
    """A limit on each of the `GaitFigures` of the same name. None is no filter."""

    speed_m_s: AtLeast
    lowest_body_m: AtLeast
    straightness: AtLeast
    foot_lift_m: AtLeast | None = None
    duty: AtLeast | None = None
    clearance_m: AtLeast | None = None
    slip_share: AtMost | None = None
    flight_share: AtMost | None = None

    @property
    def limits(self) -> dict[str, AtLeast | AtMost]:
        """Those that are set, by the figure's name."""
        return {name: limit for name, limit in vars(self).items() if limit is not None}

    def shortfalls(self, figures: GaitFigures, spare: float = 0) -> dict[str, float]:
        """For each filter that fails, by what share. `spare` asks for that share more."""
        shortfalls = {}
        for name, limit in self.limits.items():
            figure = getattr(figures, name)
            scale = limit.bound or _SCALE_OF_A_ZERO_BOUND
            share = limit.missed_by(figure, spare) / scale
            if share > 0:
                shortfalls[name] = share
        return shortfalls
