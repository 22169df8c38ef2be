"""Reading back a URDF that we wrote, with the loops, feet and actuators that others pass over."""

from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np
from scipy.spatial.transform import Rotation

from strandbeest.arrays import Floats
from strandbeest.errors import InputError
from strandbeest.kit.mass.inertia import Inertia
from strandbeest.robot.actuators import Battery, Motor, Servo, Winding
from strandbeest.robot.robot import (
    HARD_CONTACT,
    HARD_STOPS,
    Body,
    Closure,
    Foot,
    Joint,
    Pin,
    Robot,
    Shape,
    Shoe,
    Softness,
    translation,
)

_OURS = "urn:strandbeest"
_NAMESPACES = {"drake": "http://drake.mit.edu", "strandbeest": _OURS}


def read_urdf(path: Path) -> Robot:
    """The robot that was written, but for its cycle and shoes' flexes. Meshes are only named."""
    not_ours = f"{path} is not a URDF as a build writes it"
    try:
        return _robot(ElementTree.parse(path).getroot())
    except OSError as error:
        hint = "A build writes it as model/robot.urdf."
        raise InputError(f"Cannot read {path}: {error.strerror}. {hint}") from None
    except KeyError as error:
        raise InputError(f"{not_ours}: {error} is missing.") from None
    except (ElementTree.ParseError, ValueError, TypeError) as error:
        raise InputError(f"{not_ours}: {error}.") from None


def _robot(root: Element) -> Robot:
    def every(tag: str) -> list[Element]:
        return root.findall(tag, _NAMESPACES)

    if not every("strandbeest:foot"):
        raise KeyError("strandbeest:foot")
    joints = {each.attrib["name"]: each for each in every("joint")}
    return Robot(
        name=root.attrib["name"],
        bodies=tuple(map(_body, every("link"))),
        joints=tuple(map(_joint, joints.values())),
        closures=tuple(map(_closure, every("drake:ball_constraint"))),
        motors=tuple(_motor(each, joints) for each in every("transmission")),
        servos=tuple(map(_servo, every("strandbeest:servo"))),
        battery=next((Battery(**_numbers(each)) for each in every("strandbeest:battery")), None),
        feet=tuple(map(_foot, every("strandbeest:foot"))),
        shoe=next(map(_shoe, every("strandbeest:shoe")), None),
        contact=next(map(_softness, every("strandbeest:contact")), HARD_CONTACT),
        stops=next(map(_softness, every("strandbeest:stops")), HARD_STOPS),
    )


def _child(element: Element, path: str) -> Element:
    found = element.find(path, _NAMESPACES)
    if found is None:
        raise KeyError(path)
    return found


def _text(element: Element, path: str, attribute: str) -> str:
    return _child(element, path).attrib[attribute]


def _number(element: Element, path: str, attribute: str = "value") -> float:
    return float(_text(element, path, attribute))


def _vector(element: Element, path: str, attribute: str = "xyz") -> Floats:
    return np.array(_text(element, path, attribute).split(), dtype=float)


def _role(element: Element) -> str:
    """Release 0.1.0 wrote none."""
    ours = element.find("strandbeest:*[@role]", _NAMESPACES)
    return "" if ours is None else ours.attrib["role"]


def _pin(hinge: Element) -> Pin | None:
    fit = hinge.find("strandbeest:fit[@room]", _NAMESPACES)
    if fit is None:
        return None
    in_first, in_second = _vector(fit, ".", "room").tolist()
    return Pin(
        drag=float(fit.attrib["drag"]),
        friction_arm=float(fit.attrib["friction_arm"]),
        room_in_first=in_first,
        room_in_second=in_second,
    )


def _numbers(element: Element) -> dict[str, float]:
    return {name: float(text) for name, text in element.attrib.items()}


def _origin(element: Element) -> Floats:
    transform = translation(_vector(element, "origin"))
    roll_pitch_yaw = _vector(element, "origin", "rpy")
    transform[:3, :3] = Rotation.from_euler("xyz", roll_pitch_yaw).as_matrix()
    return transform


def _inertia(inertial: Element) -> Inertia:
    tensor = np.empty((3, 3))
    for row, column in np.ndindex(3, 3):
        # The tensor is symmetric, and URDF holds only its upper half.
        first, second = sorted(["xyz"[row], "xyz"[column]])
        tensor[row, column] = _number(inertial, "inertia", f"i{first}{second}")
    mass = _number(inertial, "mass")
    about_centre = Inertia.of(mass=mass, centre=np.zeros(3), tensor=tensor)
    return about_centre.moved(_origin(inertial))


def _body(link: Element) -> Body:
    inertia = _inertia(_child(link, "inertial"))
    return Body(
        name=link.attrib["name"],
        inertia=inertia,
        visuals=tuple(map(_visual, link.findall("visual"))),
        colliders=tuple(map(_shape, link.findall("collision"))),
        friction=_number(link, "contact/lateral_friction"),
    )


def _visual(element: Element) -> Shape:
    red, green, blue, _ = _vector(element, "material/color", "rgba").tolist()
    mass = float(element.get(f"{{{_OURS}}}mass", 0))
    return replace(_shape(element), colour=(red, green, blue), mass=mass)


def _shape(element: Element) -> Shape:
    geometry: Any = _child(element, "geometry/*")
    sizes = " ".join(geometry.get(name, "") for name in ("size", "radius", "length"))
    return Shape(
        name=element.get("name", ""),
        kind=geometry.tag,
        body_from_shape=_origin(element),
        size=tuple(map(float, sizes.split())),
        mesh=Path(geometry.get("filename", "")).stem,
    )


def _joint(joint: Element) -> Joint:
    is_slide = joint.get("type") == "prismatic"
    limits = None
    if joint.get("type") != "continuous":
        limits = (_number(joint, "limit", "lower"), _number(joint, "limit", "upper"))
    return Joint(
        name=joint.attrib["name"],
        kind="slide" if is_slide else "hinge",
        parent=_text(joint, "parent", "link"),
        child=_text(joint, "child", "link"),
        position=_vector(joint, "origin"),
        axis=_vector(joint, "axis"),
        limits=limits,
        friction=0.0 if is_slide else _number(joint, "dynamics", "friction"),
        clearance=0.0 if is_slide else _number(joint, "strandbeest:fit", "clearance"),
        role=_role(joint),
        pin=_pin(joint),
    )


def _closure(ball: Element) -> Closure:
    return Closure(
        name=ball.attrib["name"],
        first=_text(ball, "drake:ball_constraint_body_A", "name"),
        on_first=_vector(ball, "drake:ball_constraint_p_AP", "value"),
        second=_text(ball, "drake:ball_constraint_body_B", "name"),
        on_second=_vector(ball, "drake:ball_constraint_p_BQ", "value"),
        axis=_vector(ball, "strandbeest:fit", "axis"),
        friction=_number(ball, "strandbeest:fit", "friction"),
        clearance=_number(ball, "strandbeest:fit", "clearance"),
        role=_role(ball),
        pin=_pin(ball),
    )


def _motor(transmission: Element, joints: dict[str, Element]) -> Motor:
    joint = _text(transmission, "joint", "name")
    winding = transmission.find("strandbeest:winding", _NAMESPACES)
    return Motor(
        name=_text(transmission, "actuator", "name"),
        joint=joint,
        stall_torque=_number(joints[joint], "limit", "effort"),
        free_speed=_number(joints[joint], "limit", "velocity"),
        gear_ratio=_number(transmission, "actuator/drake:gear_ratio"),
        rotor_inertia=_number(transmission, "actuator/drake:rotor_inertia"),
        winding=None if winding is None else Winding(**_numbers(winding)),
    )


def _servo(servo: Element) -> Servo:
    return Servo(
        joint=servo.attrib["joint"],
        stiffness=float(servo.attrib["stiffness"]),
        damping=float(servo.attrib["damping"]),
        most_torque=float(servo.attrib["most_torque"]),
    )


def _foot(foot: Element) -> Foot:
    link = foot.attrib["link"]
    return Foot(
        name=foot.get("name", link),
        body=link,
        centre=_vector(foot, "."),
        radius=float(foot.attrib["radius"]),
    )


def _shoe(shoe: Element) -> Shoe:
    return Shoe(
        stiffness=float(shoe.attrib["stiffness"]),
        damping=float(shoe.attrib["damping"]),
        travel=float(shoe.attrib["travel"]),
        forces=tuple(map(float, shoe.get("forces", "").split())),
    )


def _softness(element: Element) -> Softness:
    least, most, depth = _vector(element, ".", "impedance").tolist()
    time_constant = float(element.attrib["time_constant"])
    return Softness(time_constant=time_constant, impedance=(least, most, depth))
