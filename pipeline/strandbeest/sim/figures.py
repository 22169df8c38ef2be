"""The figures of a run. `measure` works them out, once, whichever engine made it."""

from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class WalkFigures:
    """Those that repeat from one run to the next.

    Bob, slip, torques, forces and cost of transport leave out the first crank turn, unless the run
    ends in it.
    """

    engine: str
    seconds: float
    mass_g: float
    distance_m: float
    yaw_deg: float
    upright: bool
    left_map: bool
    bob_mm: float
    mean_torque_nm: float
    peak_torque_nm: float
    torque_limit_nm: float
    """What the motors could give, on average, at the speeds that they ran at."""
    cost_of_transport: float | None
    slip_mm: float | None = None
    max_loop_gap_mm: float | None = None
    pin_forces_n: dict[str, float] | None = None
    """The peak on each joint."""
    peak_foot_force_n: float | None = None
    shoe_compression_mm: float | None = None
    """The peak, on any foot."""
    shoes_bottom_out: bool = False
    waypoints_reached: int | None = None
    route_error_m: float | None = None
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Figures(WalkFigures):
    """With the time that the engine took."""

    stepping_cpu_s: float
