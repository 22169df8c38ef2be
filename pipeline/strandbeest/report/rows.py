"""A run's figures in words, for the terminal and for pages."""

from strandbeest.sim.forces import peaks_by_role
from strandbeest.sim.simulate import Simulation


def figure_rows(simulation: Simulation) -> dict[str, str]:
    figures = simulation.figures
    rows = {
        "Simulated": f"{figures.seconds:g} s in {figures.engine}, {'upright' if figures.upright else 'FELL OVER'}",
        "Distance": f"{figures.distance_m:.3f} m from the start",
        "Heading": f"{figures.yaw_deg:+.1f}° (left is positive)",
        "Bob": f"{figures.bob_mm:.2f} mm",
        "Slip": f"{figures.slip_mm:.0f} mm",
        "Torque": f"{figures.mean_torque_nm * 1000:.1f} mN·m mean, {figures.peak_torque_nm * 1000:.1f} peak; "
        f"the motors could give {figures.torque_limit_nm * 1000:.1f} on average at these speeds",
        "Cost of transport": "none"
        if figures.cost_of_transport is None
        else f"{figures.cost_of_transport:.2f}",
    }
    rows["Peak force on a foot"] = f"{figures.peak_foot_force_n:.1f} N"
    if figures.shoe_compression_mm is not None:
        rows["Peak compression of a shoe"] = f"{figures.shoe_compression_mm:.2f} mm"
    if figures.route_error_m is not None:
        rows["Route"] = (
            f"{figures.waypoints_reached} reached, at most {figures.route_error_m * 1000:.0f} mm off"
        )
    if figures.pin_forces_n:
        rows["Largest loop gap"] = f"{figures.max_loop_gap_mm:.3f} mm"
        peaks = peaks_by_role(simulation.rollout.robot, figures.pin_forces_n)
        for role in sorted(peaks, key=peaks.__getitem__, reverse=True):
            rows[f"Peak force at {role}"] = f"{peaks[role]:.1f} N"
    return rows
