"""A robot as a tree of bodies with loops closed on top.

In the zero pose every loop is closed and every body's axes are the world's, so a joint needs only a position.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.kit.colours import Colour
from strandbeest.kit.mass.inertia import Inertia


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices: Floats
    faces: np.ndarray


@dataclass(frozen=True, eq=False)
class Shape:
    """`size` is a box's three sides, a sphere's radius, or a cylinder's or capsule's radius and length along z."""

    name: str
    kind: Literal["box", "sphere", "cylinder", "capsule", "mesh"]
    body_from_shape: Floats
    size: tuple[float, ...] = ()
    mesh: str = ""
    colour: Colour = (0.6, 0.6, 0.6)
    mass: float = 0.0
    """Of the piece that a visual shows. It is already counted in its body's inertia."""


@dataclass(frozen=True, eq=False)
class Body:
    name: str
    inertia: Inertia
    visuals: tuple[Shape, ...] = ()
    colliders: tuple[Shape, ...] = ()
    frictionless: bool = False


@dataclass(frozen=True, eq=False)
class Joint:
    """The child's origin is at `position` in its parent."""

    name: str
    kind: Literal["hinge", "slide"]
    parent: str
    child: str
    position: Floats
    axis: Floats
    limits: tuple[float, float] | None = None
    friction: float = 0.0
    clearance: float = 0.0
    """On the diameter. It is recorded, but the model has no backlash."""


@dataclass(frozen=True, eq=False)
class Closure:
    """A hinge that closes a loop. The tree keeps its axes parallel, so one shared point is enough to hold it."""

    name: str
    first: str
    on_first: Floats
    second: str
    on_second: Floats
    axis: Floats
    friction: float
    clearance: float


@dataclass(frozen=True)
class Motor:
    """A speed controller, whose torque is capped by a straight line from stall to free speed."""

    name: str
    joint: str
    stall_torque: float
    free_speed: float
    gear_ratio: float
    rotor_inertia: float

    @property
    def armature(self) -> float:
        """The rotor's inertia as the output shaft feels it."""
        return self.rotor_inertia * self.gear_ratio**2

    @property
    def speed_gain(self) -> float:
        """The controller's torque for each rad/s of error. It gives full torque 0.5% below its target."""
        return 200 * self.stall_torque / self.free_speed

    def torque_limit(self, speed: Any) -> Any:
        """The most that it can drive with at `speed`. Turned backward, it gives its stall torque."""
        return self.stall_torque * np.clip(1 - speed / self.free_speed, 0, 1)


@dataclass(frozen=True)
class Servo:
    """Drives a joint toward a wanted angle, with a torque from the errors in angle and in rate."""

    joint: str
    stiffness: float
    damping: float
    most_torque: float


@dataclass(frozen=True)
class Shoe:
    """Every foot meets the ground through this spring and damper, until its `travel` is used up."""

    stiffness: float
    damping: float
    travel: float


@dataclass(frozen=True, eq=False)
class Flex:
    """A shoe's tread as linear tetrahedra, in its body's frame. Only MuJoCo uses it."""

    points: Floats
    cells: np.ndarray
    held: np.ndarray
    youngs_modulus: float
    damping_s: float


@dataclass(frozen=True, eq=False)
class Foot:
    """A round end that may touch the ground. It is named for its body, unless that has several."""

    name: str
    body: str
    centre: Floats
    radius: float
    flex: Flex | None = None


@dataclass(frozen=True, eq=False)
class Robot:
    """`bodies` starts with the base, and each body and joint comes after its parent."""

    name: str
    bodies: tuple[Body, ...]
    joints: tuple[Joint, ...]
    closures: tuple[Closure, ...] = ()
    motors: tuple[Motor, ...] = ()
    feet: tuple[Foot, ...] = ()
    ground_friction: float = 1.0
    meshes: dict[str, Mesh] = field(default_factory=dict)
    servos: tuple[Servo, ...] = ()
    shoe: Shoe | None = None

    @property
    def mass(self) -> float:
        return sum(body.inertia.mass for body in self.bodies)

    @property
    def meshes_used(self) -> list[str]:
        return sorted(
            {
                shape.mesh
                for body in self.bodies
                for shape in body.visuals + body.colliders
                if shape.mesh
            }
        )

    def without_visuals(self) -> "Robot":
        return replace(self, bodies=tuple(replace(body, visuals=()) for body in self.bodies))

    def mesh_of(self, visual: Shape) -> Mesh:
        if visual.mesh:
            return self.meshes[visual.mesh]
        import trimesh

        capsule = trimesh.creation.capsule(visual.size[1], visual.size[0], count=(24, 24))
        return Mesh(capsule.vertices, capsule.faces)

    def feet_on(self, body: str) -> list[Foot]:
        return [foot for foot in self.feet if foot.body == body]

    def body(self, name: str) -> Body:
        return next(body for body in self.bodies if body.name == name)

    @cached_property
    def origins(self) -> dict[str, Floats]:
        """Of each body in the base's frame, in the zero pose."""
        origins: dict[str, Floats] = {self.bodies[0].name: np.zeros(3)}
        for joint in self.joints:
            origins[joint.child] = origins[joint.parent] + joint.position
        return origins

    @cached_property
    def motor_columns(self) -> list[int]:
        """Each motor's place among the joints."""
        names = [joint.name for joint in self.joints]
        return [names.index(motor.joint) for motor in self.motors]

    @property
    def standing_height(self) -> float:
        """Of the base, with the lowest foot just on flat ground."""
        return max(foot.radius - (self.origins[foot.body] + foot.centre)[2] for foot in self.feet)

    def closure_rates(self) -> Floats:
        """(closure, joint): how fast each closure turns for a unit speed of each joint of the tree."""
        spin = {self.bodies[0].name: np.zeros((3, len(self.joints)))}
        for index, joint in enumerate(self.joints):
            spin[joint.child] = spin[joint.parent].copy()
            spin[joint.child][:, index] = joint.axis if joint.kind == "hinge" else 0
        rates = [each.axis @ (spin[each.second] - spin[each.first]) for each in self.closures]
        return np.reshape(rates, (len(self.closures), len(self.joints)))


def translation(offset: Floats) -> Floats:
    transform = np.eye(4)
    transform[:3, 3] = offset
    return transform
