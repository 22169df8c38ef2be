"""What the smoke run finds, and the limits that it must keep."""

from dataclasses import dataclass

from strandbeest.sim.figures import WalkFigures

MOST_DRIFT_DEG = 3.0
"""In 10 s."""
MOST_GAP_MM = 0.2
TRAVEL_TOLERANCE = 0.15
SLOWEST_SHARE = 0.7
"""A motor that cannot keep up this share of its target speed counts as stalled."""


@dataclass(frozen=True, kw_only=True)
class Smoke(WalkFigures):
    """Speed, travel and drift are over the run's last whole turns."""

    crank_turns: float
    reached_rpm: float
    travel_m: float
    predicted_travel_m: float
    yaw_drift_deg_per_10s: float
    passed: bool
    failures: list[str]
    """Each with its cause, and what to change."""
