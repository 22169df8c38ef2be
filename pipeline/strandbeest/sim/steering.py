"""Following waypoints by driving the two sides at different speeds."""

from collections.abc import Sequence

import numpy as np
import shapely

from strandbeest.errors import ArgumentError
from strandbeest.sim.rollout import Rollout, Samples

ARRIVED_M = 0.02
MOST_WAYPOINTS = 1000
_LOOK_AHEAD_M = 0.15
_SPIN_ABOVE_RAD = np.radians(25)


class WaypointDriver:
    """Aims a little way along the line to the next waypoint. Facing far from there, it turns on the spot."""

    def __init__(self, waypoints_m: Sequence[Sequence[float]], speed_rad_s: float) -> None:
        if not 1 <= len(waypoints_m) <= MOST_WAYPOINTS or any(
            len(point) != 2 or not np.all(np.abs(point) < 1000) for point in waypoints_m
        ):
            raise ArgumentError.of(
                "waypoints_m",
                None,
                f"give 1 to {MOST_WAYPOINTS} points, each an x and a y in metres, within 1 km.",
            )
        self.route = np.array([0, *(complex(*point) for point in waypoints_m)])
        if abs(self.route).max() <= ARRIVED_M:
            raise ArgumentError.of(
                "waypoints_m",
                None,
                f"the walker starts within {ARRIVED_M} m of every one. Give one further off.",
            )
        self.speed, self.reached = speed_rad_s, 0

    @property
    def length_m(self) -> float:
        return float(abs(np.diff(self.route)).sum())

    def __call__(self, latest: Samples) -> tuple[float, float] | None:
        here = complex(*latest.base_position[-1, :2])
        w, x, y, z = latest.base_quaternion[-1]
        heading = complex(1 - 2 * (y * y + z * z), 2 * (w * z + x * y))
        while self.reached < len(self.route) - 1:
            start, end = self.route[self.reached : self.reached + 2]
            along = np.exp(1j * np.angle(end - start))
            to_go = ((end - here) / along).real
            if to_go > ARRIVED_M / 4 and abs(end - here) > ARRIVED_M:
                turn = np.clip(
                    np.angle((end + (_LOOK_AHEAD_M - to_go) * along - here) / heading)
                    / _SPIN_ABOVE_RAD,
                    -1,
                    1,
                )
                forward = 1 - abs(turn)
                return self.speed * (forward - 0.7 * turn), self.speed * (forward + 0.7 * turn)
            self.reached += 1
        return None

    def error_m(self, rollout: Rollout) -> float:
        """The furthest that the base strayed from the route."""
        route = shapely.LineString(np.column_stack([self.route.real, self.route.imag]))
        return float(shapely.distance(route, shapely.points(rollout.base.position[:, :2])).max())
