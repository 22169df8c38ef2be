"""What the gait searches give."""

from dataclasses import dataclass

from strandbeest.results import FolderResult
from strandbeest.search.gait.figures import GaitFigures


@dataclass(frozen=True)
class Headline:
    """The figures that every gait is judged on. `FoundGait` explains them."""

    speed_m_s: float
    stability_error_m: float
    lowest_body_m: float
    straightness: float

    @classmethod
    def of(cls, figures: GaitFigures) -> "Headline":
        return cls(
            speed_m_s=figures.speed_m_s,
            stability_error_m=figures.stability_error_m,
            lowest_body_m=figures.lowest_body_m,
            straightness=figures.straightness,
        )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FoundGait(FolderResult):
    """What both searches give. A gait settles for four cycles, and is measured over four more."""

    speed_m_s: float
    """Forward, along the wanted line or circle."""
    stability_error_m: float
    """The root mean square change, over one period, in each part's distance from the main body."""
    lowest_body_m: float
    """The least height of the main body's centre of mass, the settling cycles included."""
    straightness: float
    """Forward travel over the greatest sideways deviation."""
    filters_passed: bool
    """Whether the figures measured for this result pass all of the search's filters."""
    parameters: dict[str, float]
    """The gait itself: each parameter's value, by name."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class WalkerGait(FoundGait):
    """The walker's best gait, measured in MuJoCo. `design` is the walker with that gait."""

    command = "gait walker"
    file_names = ("viewer.html",)
    record_name = "best.toml"

    improved: bool
    """False if no other gait was confirmed, so that this is the design's own."""
    start: Headline
    """The design's own gait."""
    notes: list[str]
    """Anything else to know, such as that the kit is too large for the bed."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LizardGait(FoundGait):
    """The lizard's best gait, measured in MuJoCo at a 5 ms step."""

    command = "gait lizard"
    file_names = ("lizard.xml", "controls.csv", "footfalls.png", "lizard.gif", "viewer.html")

    foot_lift_m: float
    """Every foot rises at least this high."""
    duty: float
    """Every foot is down for at least this share of the time."""
    clearance_m: float
    """The least height of the head, the belly and the upper legs."""
    slip_share: float
    """The most that any foot slides while it is down, as a share of the forward travel."""
    flight_share: float
    """The share of the time with no foot down."""
    runs: int
    """How many gaits the search tried, not counting the runs that confirm one."""
    at_2_ms: dict[str, float]
    """The same figures at a 2 ms step, by name."""
    in_pybullet: Headline | None
    """The same gait in PyBullet, or None if that is not installed."""
