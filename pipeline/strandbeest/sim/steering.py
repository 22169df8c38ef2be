"""Following waypoints by driving the two sides at different speeds."""

from collections.abc import Sequence

import numpy as np
import shapely

from strandbeest.arrays import Points
from strandbeest.errors import ArgumentError
from strandbeest.sim.orientation import heading
from strandbeest.sim.rollout import Rollout, Samples

ARRIVED_M = 0.02
"""This near to a waypoint, the walker has reached it."""
MOST_WAYPOINTS = 1000
_ABREAST_M = ARRIVED_M / 4
"""With this little to go along the line, it has reached the waypoint however far aside it is."""
_FURTHEST_M = 1000
"""A waypoint's x and y must be smaller than this."""
_LOOK_AHEAD_M = 0.15
"""How far along the line it aims."""
_SPIN_ABOVE_RAD = np.radians(25)
"""Facing further than this from its aim, it stops going forward."""
SPIN_SHARE = 0.7
"""Of the walking speed: that of each crank in a turn on the spot."""


class WaypointDriver:
    """Aims a little way along the line to the next waypoint.

    Facing far from there, it turns on the spot. Points on the ground are x + iy.
    """

    def __init__(self, waypoints_m: Sequence[Sequence[float]], speed_rad_s: float) -> None:
        self.route = _checked_route(waypoints_m)
        self.waypoints = len(waypoints_m)
        self.speed = speed_rad_s
        self.reached = 0

    @property
    def length_m(self) -> float:
        lengths = abs(np.diff(self.route))
        return float(lengths.sum())

    def __call__(self, latest: Samples) -> tuple[float, float] | None:
        x, y, _ = latest.base_position[-1]
        here = complex(x, y)
        aim = self._next_aim(here)
        if aim is None:
            return None
        east, north = heading(latest.base_quaternion[-1])
        facing = complex(float(east), float(north))
        to_the_left = np.angle((aim - here) / facing)
        turn = np.clip(to_the_left / _SPIN_ABOVE_RAD, -1, 1)
        forward = 1 - abs(turn)
        left = forward - SPIN_SHARE * turn
        right = forward + SPIN_SHARE * turn
        return self.speed * left, self.speed * right

    def error_m(self, rollout: Rollout) -> float:
        """The furthest that the base strayed from the route."""
        corners = np.column_stack([self.route.real, self.route.imag])
        route = shapely.LineString(corners)
        track = shapely.points(rollout.base.position[:, :2])
        return float(shapely.distance(route, track).max())

    def _next_aim(self, here: complex) -> complex | None:
        """It counts off the waypoints that are reached. After the last there is no aim."""
        while self.reached < self.waypoints:
            start = self.route[self.reached]
            end = self.route[self.reached + 1]
            along = np.exp(1j * np.angle(end - start))
            to_end = end - here
            to_go = (to_end / along).real
            if to_go > _ABREAST_M and abs(to_end) > ARRIVED_M:
                return end + (_LOOK_AHEAD_M - to_go) * along
            self.reached += 1
        return None


def _checked_route(waypoints_m: Sequence[Sequence[float]]) -> Points:
    """The start, and then each waypoint."""
    is_count_allowed = 1 <= len(waypoints_m) <= MOST_WAYPOINTS
    if not is_count_allowed or not all(map(_is_waypoint, waypoints_m)):
        reason = f"give 1 to {MOST_WAYPOINTS} points, each an x and a y in metres, within 1 km."
        raise ArgumentError.of("waypoints_m", None, reason)
    points = [complex(x, y) for x, y in waypoints_m]
    route = np.array([0, *points])
    if abs(route).max() <= ARRIVED_M:
        reason = f"the walker starts within {ARRIVED_M} m of every one. Give one further off."
        raise ArgumentError.of("waypoints_m", None, reason)
    return route


def _is_waypoint(point: Sequence[float]) -> bool:
    return len(point) == 2 and bool(np.all(np.abs(point) < _FURTHEST_M))
