"""Reading back a URDF that a build wrote, with the loop closures and feet that other readers pass over."""

from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np
from scipy.spatial.transform import Rotation

from strandbeest.arrays import Floats
from strandbeest.errors import InputError
from strandbeest.kit.mass.inertia import Inertia
from strandbeest.robot.robot import (
    Body,
    Closure,
    Foot,
    Joint,
    Motor,
    Robot,
    Shape,
    Shoe,
    translation,
)

_NAMESPACES = {"drake": "http://drake.mit.edu", "strandbeest": "urn:strandbeest"}


def read_urdf(path: Path) -> Robot:
    """Meshes stay in their files: the shapes only name them."""
    try:
        root = ElementTree.parse(path).getroot()
        joints = {each.attrib["name"]: each for each in root.findall("joint")}
        robot = Robot(
            root.attrib["name"],
            tuple(map(_body, root.findall("link"))),
            tuple(map(_joint, joints.values())),
            tuple(map(_closure, root.findall("drake:ball_constraint", _NAMESPACES))),
            tuple(_motor(each, joints) for each in root.findall("transmission")),
            tuple(map(_foot, root.findall("strandbeest:foot", _NAMESPACES))),
            _number(root, "link/contact/lateral_friction"),
            shoe=next(map(_shoe, root.findall("strandbeest:shoe", _NAMESPACES)), None),
        )
        if not robot.feet:
            raise KeyError("strandbeest:foot")
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror}. A build writes it as model/robot.urdf."
        ) from None
    except KeyError as error:
        raise InputError(
            f"{path} is not a URDF as a build writes it: {error} is missing."
        ) from None
    except (ElementTree.ParseError, ValueError) as error:
        raise InputError(f"{path} is not a URDF as a build writes it: {error}.") from None
    return robot


def _text(element: Element, path: str, attribute: str) -> str:
    found = element.find(path, _NAMESPACES)
    if found is None:
        raise KeyError(path)
    return found.attrib[attribute]


def _number(element: Element, path: str, attribute: str = "value") -> float:
    return float(_text(element, path, attribute))


def _vector(element: Element, path: str, attribute: str = "xyz") -> Floats:
    return np.array(_text(element, path, attribute).split(), dtype=float)


def _origin(element: Element) -> Floats:
    transform = translation(_vector(element, "origin"))
    transform[:3, :3] = Rotation.from_euler("xyz", _vector(element, "origin", "rpy")).as_matrix()
    return transform


def _body(link: Element) -> Body:
    inertial = next(link.iter("inertial"), link)
    tensor = [
        [_number(inertial, "inertia", "i" + "".join(sorted(row + column))) for column in "xyz"]
        for row in "xyz"
    ]
    inertia = Inertia.of(_number(inertial, "mass"), np.zeros(3), np.array(tensor)).moved(
        _origin(inertial)
    )
    visuals, colliders = (tuple(map(_shape, link.findall(tag))) for tag in ("visual", "collision"))
    return Body(link.attrib["name"], inertia, visuals, colliders)


def _shape(element: Element) -> Shape:
    (geometry,) = element.findall("geometry/*")
    sizes = " ".join(geometry.get(name, "") for name in ("size", "radius", "length")).split()
    red, green, blue = (
        _vector(element, "material/color", "rgba")[:3] if element.tag == "visual" else (0, 0, 0)
    )
    return Shape(
        element.get("name", ""),
        geometry.tag,  # type: ignore[arg-type]
        _origin(element),
        tuple(map(float, sizes)),
        Path(geometry.get("filename", "")).stem,
        (red, green, blue),
    )


def _joint(joint: Element) -> Joint:
    name, parent, child = (
        joint.attrib["name"],
        _text(joint, "parent", "link"),
        _text(joint, "child", "link"),
    )
    position, axis = _vector(joint, "origin"), _vector(joint, "axis")
    if joint.get("type") == "prismatic":
        limits = _number(joint, "limit", "lower"), _number(joint, "limit", "upper")
        return Joint(name, "slide", parent, child, position, axis, limits)
    friction, clearance = (
        _number(joint, "dynamics", "friction"),
        _number(joint, "strandbeest:fit", "clearance"),
    )
    return Joint(name, "hinge", parent, child, position, axis, None, friction, clearance)


def _closure(ball: Element) -> Closure:
    return Closure(
        ball.attrib["name"],
        _text(ball, "drake:ball_constraint_body_A", "name"),
        _vector(ball, "drake:ball_constraint_p_AP", "value"),
        _text(ball, "drake:ball_constraint_body_B", "name"),
        _vector(ball, "drake:ball_constraint_p_BQ", "value"),
        _vector(ball, "strandbeest:fit", "axis"),
        _number(ball, "strandbeest:fit", "friction"),
        _number(ball, "strandbeest:fit", "clearance"),
    )


def _motor(transmission: Element, joints: dict[str, Element]) -> Motor:
    joint = _text(transmission, "joint", "name")
    return Motor(
        _text(transmission, "actuator", "name"),
        joint,
        _number(joints[joint], "limit", "effort"),
        _number(joints[joint], "limit", "velocity"),
        _number(transmission, "actuator/drake:gear_ratio"),
        _number(transmission, "actuator/drake:rotor_inertia"),
    )


def _foot(foot: Element) -> Foot:
    return Foot(
        foot.get("name", foot.attrib["link"]),
        foot.attrib["link"],
        _vector(foot, "."),
        _number(foot, ".", "radius"),
    )


def _shoe(shoe: Element) -> Shoe:
    return Shoe(*(_number(shoe, ".", name) for name in ("stiffness", "damping", "travel")))
