"""Taking the axial slides out of a robot, for engines that cannot hold so many joints."""

from dataclasses import replace

from strandbeest.arrays import Floats
from strandbeest.robot.robot import Body, Closure, Joint, Robot, Shape, translation

_Slides = dict[str, Joint]
"""Each slide, by the name of its helper body."""


def without_slides(robot: Robot) -> Robot:
    """Each slide's helper body joins its parent, with its mass and its shapes."""
    slides = {joint.child: joint for joint in robot.joints if joint.kind == "slide"}
    if not slides:
        return robot
    hinges = [joint for joint in robot.joints if joint.kind != "slide"]
    return replace(
        robot,
        bodies=_merged_bodies(robot, slides),
        joints=tuple(_rehung_hinge(hinge, slides) for hinge in hinges),
        closures=tuple(_rehung_closure(closure, slides) for closure in robot.closures),
    )


def _merged_bodies(robot: Robot, slides: _Slides) -> tuple[Body, ...]:
    bodies = {body.name: body for body in robot.bodies}
    for name, slide in slides.items():
        helper = bodies.pop(name)
        parent = bodies[slide.parent]
        parent_from_helper = translation(slide.position)
        inertia = helper.inertia.moved(parent_from_helper)
        visuals = tuple(_moved(shape, parent_from_helper) for shape in helper.visuals)
        bodies[slide.parent] = replace(
            parent,
            inertia=parent.inertia + inertia,
            visuals=parent.visuals + visuals,
        )
    return tuple(bodies.values())


def _rehung_hinge(hinge: Joint, slides: _Slides) -> Joint:
    slide = slides.get(hinge.parent)
    if slide is None:
        return hinge
    return replace(hinge, parent=slide.parent, position=slide.position + hinge.position)


def _rehung_closure(closure: Closure, slides: _Slides) -> Closure:
    slide = slides.get(closure.first)
    if slide is None:
        return closure
    return replace(closure, first=slide.parent, on_first=slide.position + closure.on_first)


def _moved(shape: Shape, new_from_old: Floats) -> Shape:
    return replace(shape, body_from_shape=new_from_old @ shape.body_from_shape)
