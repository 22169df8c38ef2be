"""What the gait searches give."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

from strandbeest.results import FolderResult


@dataclass(frozen=True)
class Headline:
    """The figures that every gait is judged on."""

    speed_m_s: float
    stability_error_m: float
    lowest_body_m: float
    straightness: float

    @classmethod
    def of(cls, figures: Mapping[str, float]) -> "Headline":
        return cls(**{each.name: figures[each.name] for each in fields(cls)})


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FoundGait(FolderResult):
    speed_m_s: float
    stability_error_m: float
    lowest_body_m: float
    straightness: float
    filters_passed: bool
    parameters: dict[str, float]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class WalkerGait(FoundGait):
    """The walker's best gait, measured in MuJoCo. `design` is the walker with that gait."""

    command = "gait walker"
    file_names = ("viewer.html",)
    record_name = "best.toml"

    improved: bool
    start: Headline
    """The design's own gait."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LizardGait(FoundGait):
    """The lizard's best gait, measured in MuJoCo."""

    command = "gait lizard"
    file_names = ("lizard.xml", "controls.csv", "footfalls.png", "lizard.gif", "viewer.html")

    foot_lift_m: float
    duty: float
    clearance_m: float
    slip_share: float
    flight_share: float
    runs: int
    at_2_ms: dict[str, float]
    in_pybullet: Headline | None
    """None if PyBullet is not installed."""
