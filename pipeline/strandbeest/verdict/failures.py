"""Judging one walk against the limits."""

from dataclasses import dataclass
from enum import Enum, auto

from strandbeest.design.design import Design
from strandbeest.verdict.outcome import MOST_DRIFT_DEG, MOST_GAP_MM, TRAVEL_TOLERANCE, Smoke


class Check(Enum):
    UPRIGHT = auto()
    LOOPS = auto()
    MOTORS = auto()
    SHOES = auto()
    STRAIGHT = auto()
    TRAVEL = auto()


@dataclass(frozen=True)
class Failure:
    check: Check
    cause: str
    advice: str

    def __str__(self) -> str:
        return f"{self.cause} {self.advice}"


def failures_of(design: Design, walk: Smoke, turns: float) -> list[Failure]:
    """`turns` is how many each crank should have made."""
    slower = f"Lower drive.rpm ({design.rpm:g})"
    found = []
    if not walk.upright:
        advice = f"{slower}, use more legs, or spread drive.pin_phases_deg evenly."
        found.append(Failure(Check.UPRIGHT, "It fell over.", advice))
    if walk.max_loop_gap_mm is not None and not walk.max_loop_gap_mm < MOST_GAP_MM:
        cause = f"A loop opened by {walk.max_loop_gap_mm:.2f} mm, and the limit is {MOST_GAP_MM}."
        advice = f"{slower}, or use more legs so that it lands less hard."
        found.append(Failure(Check.LOOPS, cause, advice))
    if not walk.crank_turns >= turns:
        made = abs(walk.crank_turns)
        cause = f"A motor stalled: its crank made {made:.2f} of {turns:g} turns in time."
        motor = design.chosen["drive.motor"].file_name
        advice = (
            f"{slower}, choose a stronger drive.motor than {motor}, lower scale, or carry less."
        )
        found.append(Failure(Check.MOTORS, cause, advice))
    if walk.shoes_bottom_out:
        harder = "none" if design.file.feet.shoe == "firm" else "firm or none"
        advice = f"Set feet.shoe to {harder}, raise links.thickness, use more legs, or carry less."
        found.append(Failure(Check.SHOES, "The shoes bottom out.", advice))
    if not abs(walk.yaw_drift_deg_per_10s) < MOST_DRIFT_DEG:
        cause = (
            f"It does not walk straight: it turns at {walk.yaw_drift_deg_per_10s:.1f}° in 10 s, "
            f"and the limit is {MOST_DRIFT_DEG:g}°."
        )
        advice = f"{slower}, use more legs, or choose lengths with a flatter foot path."
        found.append(Failure(Check.STRAIGHT, cause, advice))
    predicted = walk.predicted_travel_m
    if not abs(walk.travel_m - predicted) <= TRAVEL_TOLERANCE * predicted:
        cause = (
            f"It went {walk.travel_m:.3f} m forward, not within {TRAVEL_TOLERANCE:.0%} of the "
            f"{predicted:.3f} m that its feet predict."
        )
        advice = f"{slower}, or raise friction.ground ({design.file.friction.ground:g})."
        found.append(Failure(Check.TRAVEL, cause, advice))
    return found
