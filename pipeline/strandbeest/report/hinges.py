"""Which hinges pass through each part, for the viewer to list when the part is picked."""

from dataclasses import dataclass

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.robot.robot import Closure, Joint, Mesh, Robot, Shape
from strandbeest.units import MM_PER_M

_REACH = 1.05
"""A part's bounds are scaled by this, so that a hinge at its very edge counts."""


@dataclass(frozen=True)
class Hinge:
    description: str
    bodies: frozenset[str]
    place: Floats
    """In the frame of `Robot.origins`."""


def hinges_by_body(robot: Robot) -> dict[str, list[Hinge]]:
    """A slide's or a gimbal's helper body passes its hinges on to its neighbours."""
    plays = _axial_plays(robot)
    unseen = {body.name for body in robot.bodies if not body.visuals}
    helpers = unseen | set(plays)
    pairs = [{joint.parent, joint.child} for joint in robot.joints]
    pairs += [{closure.first, closure.second} for closure in robot.closures]
    with_helper = [pair for pair in pairs if pair & helpers]

    by_body: dict[str, list[Hinge]] = {}
    for hinge in _hinges(robot, plays):
        bodies = set(hinge.bodies)
        for pair in with_helper:
            if pair & hinge.bodies:
                bodies |= pair
        for body in bodies:
            by_body.setdefault(body, []).append(hinge)
    return by_body


def hinges_through(shape: Shape, mesh: Mesh, origin: Floats, hinges: list[Hinge]) -> list[str]:
    """Describe those within the shape's outline. `origin` and `hinges` are its body's."""
    outline = mesh.vertices[:, :2]
    low = _REACH * outline.min(axis=0)
    high = _REACH * outline.max(axis=0)
    shape_axes = shape.body_from_shape[:3, :2]
    shape_origin = origin + shape.body_from_shape[:3, 3]
    descriptions = []
    for hinge in hinges:
        at = (hinge.place - shape_origin) @ shape_axes
        is_within = (low <= at).all() and (at <= high).all()
        if is_within and hinge.description not in descriptions:
            descriptions.append(hinge.description)
    return descriptions


def _axial_plays(robot: Robot) -> dict[str, float]:
    """Each slide's travel, by the body that slides."""
    slides = [joint for joint in robot.joints if joint.kind == "slide"]
    return {slide.child: float(np.ptp(slide.limits or 0)) for slide in slides}


def _hinges(robot: Robot, plays: dict[str, float]) -> list[Hinge]:
    """Those of the tree, and then those that close loops."""
    hinges = []
    for joint in robot.joints:
        if joint.kind == "hinge":
            hinge = Hinge(
                description=_describe(joint, play=plays.get(joint.parent)),
                bodies=frozenset([joint.parent, joint.child]),
                place=robot.origins[joint.child],
            )
            hinges.append(hinge)
    for closure in robot.closures:
        hinge = Hinge(
            description=_describe(closure, play=plays.get(closure.first)),
            bodies=frozenset([closure.first, closure.second]),
            place=robot.origins[closure.second] + closure.on_second,
        )
        hinges.append(hinge)
    return hinges


def _describe(hinge: Joint | Closure, play: float | None) -> str:
    text = hinge.name
    if hinge.clearance:
        text = f"{hinge.role}: {hinge.clearance * MM_PER_M:.2g} mm clearance"
    if play is not None:
        text += f", {play * MM_PER_M:.2g} mm axial play"
    return text
