"""The gap between two outlines as they move, less what the joints' play can take from it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from strandbeest_parts.outline import vertices, xy

from strandbeest.arrays import Floats, Points
from strandbeest.design.design import Design
from strandbeest.linkage.definition import CRANK, FRAME
from strandbeest.linkage.slack import Slack, leg_slack
from strandbeest.linkage.solver import whole_turn

SAFE_GAP_MM = 0.3
"""Left over when all play is taken up. It also covers the motion between two sampled angles."""
WANTED_GAP_MM = 1.0
"""What the planner leaves where it has the choice."""
HORIZON_MM = 2.0
"""Gaps wider than this are not measured."""
TOUCH_MM = 0.01
"""Faces that are meant to touch may overlap by this much, as polygons stand in for circles."""
_STEP_MM = 1.5
_MOST_ANGLES = 2880
_SIMPLIFY_MM = 0.03


@dataclass(frozen=True, eq=False)
class Track:
    """A body's pose at each crank angle. Bodies with the same `leg` stray together."""

    origin: Points
    direction: Points
    slack: Slack
    leg: tuple[float, bool] | None
    stray: Floats
    """At each angle, the furthest that play can move any of its pins."""

    def at(self, indices: np.ndarray) -> "Track":
        return Track(
            self.origin[indices],
            self.direction[indices],
            self.slack[indices],
            self.leg,
            self.stray[indices],
        )

    def mirrored(self) -> "Track":
        """In the mirrored leg, given evenly spaced angles from 0."""
        count = len(self.origin)
        seen = self.at((count // 2 - np.arange(count)) % count)
        slack = Slack(-seen.slack.shift.conj(), -seen.slack.turn)
        return Track(
            -seen.origin.conj(),
            -seen.direction.conj(),
            slack,
            self.leg and (self.leg[0], True),
            seen.stray,
        )

    def place(self, points: Points | complex) -> Points:
        return self.origin + self.direction * points


@dataclass(frozen=True, eq=False)
class Outline:
    """A shape in the frame of the body that carries it."""

    shape: shapely.Geometry
    track: Track

    @cached_property
    def radius(self) -> float:
        return float(abs(vertices(self.shape) - self.centre).max())

    @cached_property
    def centre(self) -> complex:
        left, bottom, right, top = self.shape.bounds
        return complex(left + right, bottom + top) / 2

    @cached_property
    def centres(self) -> Points:
        return self.track.place(self.centre)

    @cached_property
    def stray(self) -> Floats:
        return self.track.slack.bound(self.centres) + self.radius * abs(self.track.slack.turn).sum(
            axis=(1, 2)
        )

    @cached_property
    def inside(self) -> shapely.Geometry:
        inside = self.shape.buffer(-TOUCH_MM, join_style="mitre")
        shapely.prepare(inside)
        return inside

    @cached_property
    def core(self) -> tuple[shapely.Geometry, float]:
        """A simpler shape, and how much to grow it to cover this one. A nut or a washer is just its centre."""
        if self.radius < 7 and self.shape.convex_hull.area > 0.8 * np.pi * self.radius**2:
            return shapely.Point(self.centre.real, self.centre.imag), self.radius
        filled = shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(self.shape)))
        windows = [
            ring
            for part in shapely.get_parts(self.shape)
            for ring in part.interiors
            if ring.length > 20
        ]
        core = shapely.union_all(filled).difference(
            shapely.union_all(shapely.polygons(windows) if windows else [])
        )
        return core.simplify(_SIMPLIFY_MM), _SIMPLIFY_MM


@dataclass(frozen=True, order=True)
class Gap:
    mm: float
    angle_index: int


def sample_angles(design: Design) -> Floats:
    """Enough crank angles that no pin moves far between two."""
    turn = design.turn
    speed = max(abs(np.diff(points)).max() for points in turn.pins.values()) * len(turn.angles)
    return whole_turn(int(np.clip(72 * np.ceil(speed / _STEP_MM / 72), 144, _MOST_ANGLES)))


def leg_tracks(
    design: Design, angles: Floats, phase_deg: float, mirrored: bool
) -> dict[str, Track]:
    motion = design.motion(angles + np.radians(phase_deg), mirrored)
    slack = leg_slack(motion, design.hole_clearances)
    still = np.zeros(len(angles), complex)
    poses = {link: motion.pose(link) for link in design.linkage.links}
    poses |= {FRAME: (still, still + 1), CRANK: (still, np.exp(1j * angles))}
    return {
        body: Track(
            *poses[body],
            slack[body],
            (phase_deg, mirrored) if body in design.linkage.links else None,
            np.max([slack[body].bound(motion.pins[pin]) for pin in pins], axis=0),
        )
        for body, pins in design.linkage.bodies.items()
    }


def placed(shape: shapely.Geometry, origins: Points, directions: Points) -> np.ndarray:
    """One copy of a shape for each pose."""
    points = origins[:, None] + directions[:, None] * vertices(shape)
    return shapely.set_coordinates(np.full(len(origins), shape), xy(points.ravel()))


def smallest_gap(first: Outline, second: Outline) -> Gap:
    """Over a whole turn, with every joint's play at its worst."""
    big, small = (first, second) if first.radius > second.radius else (second, first)
    (big_core, big_skin), (small_core, small_skin) = big.core, small.core
    stray = big.stray + small.stray
    at_least = abs(big.centres - small.centres) - big.radius - small.radius - stray
    origins = (small.track.origin - big.track.origin) / big.track.direction
    directions = small.track.direction / big.track.direction
    travel = (
        abs(np.diff(origins + directions * small.centre)).max()
        + small.radius * abs(np.diff(directions)).max()
    )

    best, count = Gap(HORIZON_MM, 0), len(origins)
    for stride in (24, 6, 1):  # coarse angles first: a wide gap at one rules out its neighbours
        at = np.flatnonzero((at_least < best.mm) & (np.arange(count) % stride == 0))
        if not len(at):
            continue
        lines = shapely.shortest_line(big_core, placed(small_core, origins[at], directions[at]))
        ends = (
            vertices(lines).reshape(-1, 2) * big.track.direction[at, None]
            + big.track.origin[at, None]
        )
        across = ends[:, 1] - ends[:, 0]
        exact = abs(across) - big_skin - small_skin
        worst = exact - _closing(
            big.track, small.track, at, ends[:, 0], np.exp(1j * np.angle(across))
        )
        best = min(best, Gap(float(worst.min()), int(at[worst.argmin()])))
        for offset in range(1 - stride, stride):
            near = (at + offset) % count
            at_least[near] = np.maximum(at_least[near], exact - abs(offset) * travel - stray[near])
        at_least[at] = np.inf
    return best


def _closing(
    first: Track, second: Track, at: np.ndarray, points: Points, directions: Points
) -> Floats:
    if first.leg and first.leg == second.leg:
        return (first.slack[at] - second.slack[at]).along(points, directions)
    return first.slack[at].along(points, directions) + second.slack[at].along(points, directions)
