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
    found = [
        _fall(design, walk),
        _open_loop(design, walk),
        _stall(design, walk, turns),
        _flattened_shoes(design, walk),
        _veer(design, walk),
        _wrong_travel(design, walk),
    ]
    return [failure for failure in found if failure is not None]


def _go_slower(design: Design) -> str:
    return f"Lower drive.rpm ({design.rpm:g})"


def _fall(design: Design, walk: Smoke) -> Failure | None:
    if walk.upright:
        return None
    return Failure(
        check=Check.UPRIGHT,
        cause="It fell over.",
        advice=f"{_go_slower(design)}, use more legs, or spread drive.pin_phases_deg evenly.",
    )


def _open_loop(design: Design, walk: Smoke) -> Failure | None:
    gap_mm = walk.max_loop_gap_mm
    if gap_mm is None or gap_mm < MOST_GAP_MM:
        return None
    return Failure(
        check=Check.LOOPS,
        cause=f"A loop opened by {gap_mm:.2f} mm, and the limit is {MOST_GAP_MM}.",
        advice=f"{_go_slower(design)}, or use more legs so that it lands less hard.",
    )


def _stall(design: Design, walk: Smoke, turns: float) -> Failure | None:
    if walk.crank_turns >= turns:
        return None
    made = abs(walk.crank_turns)
    motor = design.chosen["drive.motor"].file_name
    slower = _go_slower(design)
    return Failure(
        check=Check.MOTORS,
        cause=f"A motor stalled: its crank made {made:.2f} of {turns:g} turns in time.",
        advice=f"{slower}, choose a stronger drive.motor than {motor}, lower scale, or carry less.",
    )


def _flattened_shoes(design: Design, walk: Smoke) -> Failure | None:
    if not walk.shoes_bottom_out:
        return None
    harder = "none" if design.file.feet.shoe == "firm" else "firm or none"
    return Failure(
        check=Check.SHOES,
        cause="The shoes bottom out.",
        advice=f"Set feet.shoe to {harder}, raise links.thickness, use more legs, or carry less.",
    )


def _veer(design: Design, walk: Smoke) -> Failure | None:
    drift_deg = walk.yaw_drift_deg_per_10s
    if abs(drift_deg) < MOST_DRIFT_DEG:
        return None
    cause = (
        f"It does not walk straight: it turns at {drift_deg:.1f}° in 10 s, "
        f"and the limit is {MOST_DRIFT_DEG:g}°."
    )
    advice = f"{_go_slower(design)}, use more legs, or choose lengths with a flatter foot path."
    return Failure(check=Check.STRAIGHT, cause=cause, advice=advice)


def _wrong_travel(design: Design, walk: Smoke) -> Failure | None:
    predicted_m = walk.predicted_travel_m
    if abs(walk.travel_m - predicted_m) <= TRAVEL_TOLERANCE * predicted_m:
        return None
    cause = (
        f"It went {walk.travel_m:.3f} m forward, not within {TRAVEL_TOLERANCE:.0%} of the "
        f"{predicted_m:.3f} m that its feet predict."
    )
    advice = f"{_go_slower(design)}, or raise friction.ground ({design.file.friction.ground:g})."
    return Failure(check=Check.TRAVEL, cause=cause, advice=advice)
