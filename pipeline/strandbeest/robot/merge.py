"""Taking the axial slides out of a robot, for engines that cannot hold so many joints."""

from dataclasses import replace

import numpy as np

from strandbeest.robot.robot import Robot, Shape, translation


def without_slides(robot: Robot) -> Robot:
    """Each slide's helper body joins its parent, with its mass and its shapes."""
    slides = {joint.child: joint for joint in robot.joints if joint.kind == "slide"}
    if not slides:
        return robot
    bodies = {body.name: body for body in robot.bodies}
    for name, slide in slides.items():
        helper, parent, parent_from_helper = (
            bodies.pop(name),
            bodies[slide.parent],
            translation(slide.position),
        )
        bodies[slide.parent] = replace(
            parent,
            inertia=parent.inertia + helper.inertia.moved(parent_from_helper),
            visuals=parent.visuals
            + tuple(_moved(shape, parent_from_helper) for shape in helper.visuals),
        )
    joints = tuple(
        replace(
            joint,
            parent=slides[joint.parent].parent,
            position=slides[joint.parent].position + joint.position,
        )
        if joint.parent in slides
        else joint
        for joint in robot.joints
        if joint.kind != "slide"
    )
    closures = tuple(
        replace(
            each,
            first=slides[each.first].parent,
            on_first=slides[each.first].position + each.on_first,
        )
        if each.first in slides
        else each
        for each in robot.closures
    )
    return replace(robot, bodies=tuple(bodies.values()), joints=joints, closures=closures)


def _moved(shape: Shape, new_from_old: np.ndarray) -> Shape:
    return replace(shape, body_from_shape=new_from_old @ shape.body_from_shape)
