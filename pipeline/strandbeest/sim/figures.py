"""The figures of a run. `measure` works them out, once, whichever engine made it."""

from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class WalkFigures:
    """The figures that repeat from one run to the next.

    Bob, slip, torques, forces, shoe compression, speed and energy leave out the first crank
    turn, unless the run ends about then or sooner. Peak torques and forces are of a 20 ms running
    mean.

    Attributes:
        engine: The name of the engine that made the run.
        seconds: The simulated time.
        mass_g: Of the whole walker, with its load.
        distance_m: From the base's start to its end, horizontally.
        yaw_deg: How far the base turned to the left. Whole turns count.
        upright: Whether it never tilted past 45°.
        left_map: Whether it reached the terrain's edge, which ends the run.
        bob_mm: From the base's lowest to its highest.
        mean_torque_nm: The mean size of the motors' torques.
        peak_torque_nm: The peak, on either motor.
        torque_limit_nm: What the motors could give, on average, at the speeds that they ran at.
        cost_of_transport: Positive shaft work over weight times distance. None if it went no more
            than 1 mm.
        reached_rpm: The mean speed of the slower crank.
        energy_j_per_m: What the motors take from the battery, over the distance. None as above.
        mean_current_a: From the battery, for both motors.
        lowest_voltage_v: What the battery sags to.
        runtime_min: How long a full battery would last. None if it gave no current.
        motor_current_a: The root mean square, in the motor that works harder.
        motor_warnings: Each limit of its maker's that a motor passes.
        slip_mm: How far the feet slid, each counted by its share of the weight.
        max_loop_gap_mm: The widest that any loop opened, beyond its pins' play. None in the reduced
            engine.
        pin_forces_n: The peak on each joint, by name. None in the reduced engine.
        peak_foot_force_n: The peak, on any foot.
        shoe_compression_mm: The peak, on any foot. None without shoes.
        shoes_bottom_out: Whether that is more than a shoe's travel.
        waypoints_reached: How many. None without waypoints.
        route_error_m: The furthest that the base strayed from the route. None without waypoints.
        notes: Anything else to know, such as a stalled motor or what the engine leaves out.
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
    cost_of_transport: float | None
    reached_rpm: float
    energy_j_per_m: float | None
    mean_current_a: float
    lowest_voltage_v: float
    runtime_min: float | None
    motor_current_a: float
    motor_warnings: list[str]
    slip_mm: float | None = None
    max_loop_gap_mm: float | None = None
    pin_forces_n: dict[str, float] | None = None
    peak_foot_force_n: float | None = None
    shoe_compression_mm: float | None = None
    shoes_bottom_out: bool = False
    waypoints_reached: int | None = None
    route_error_m: float | None = None
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Figures(WalkFigures):
    """The figures of a run: all of `WalkFigures`, and the time that the engine took.

    Attributes:
        stepping_cpu_s: The CPU time spent stepping the engine.
    """

    stepping_cpu_s: float
