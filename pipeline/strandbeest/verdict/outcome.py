"""What the smoke run finds, and the limits that it must keep."""

from dataclasses import dataclass

from strandbeest.sim.figures import WalkFigures

MOST_DRIFT_DEG = 3.0
"""In 10 s."""
MOST_GAP_MM = 0.2
"""No loop may open this far."""
TRAVEL_TOLERANCE = 0.15
"""The share by which its travel may differ from what its feet predict."""
SLOWEST_SHARE = 0.7
"""A motor that cannot keep up this share of its target speed counts as stalled."""


@dataclass(frozen=True, kw_only=True)
class Smoke(WalkFigures):
    """The figures and the verdict of a build's short walk.

    Speed, travel and drift are over the run's last whole turns.

    Attributes:
        crank_turns: How many the slower crank made in the whole run.
        reached_rpm: The speed of the slower crank.
        travel_m: How far it went in the direction that it faced.
        predicted_travel_m: How far its foot path says that those turns should take it.
        yaw_drift_deg_per_10s: How fast it veered to the left.
        passed: Whether it kept every limit.
        failures: Each with its cause, and what to change.
    """

    crank_turns: float
    reached_rpm: float
    travel_m: float
    predicted_travel_m: float
    yaw_drift_deg_per_10s: float
    passed: bool
    failures: list[str]
