"""A robot as a tree of bodies with loops closed on top.

In the zero pose every loop is closed and every body's axes are the world's, so a joint needs only a position.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.kit.colours import Colour
from strandbeest.kit.mass.inertia import Inertia
from strandbeest.robot.actuators import Motor, Servo
from strandbeest.robot.cycle import Cycle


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
    friction: float = 1.0
    """Its coefficient with the ground."""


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
    role: str = ""
    """Its name in the linkage, which every leg shares."""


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
    role: str = ""


@dataclass(frozen=True)
class Softness:
    """How a constraint gives, in MuJoCo's terms."""

    time_constant: float
    impedance: tuple[float, float, float]
    """From the first figure to the second, over a depth of the third."""


HARD_CONTACT = Softness(0.004, (0.01, 0.99, 0.0001))
"""It hardens over its first 0.1 mm. If it were hard at once, peak forces would depend on the step."""
HARD_STOPS = Softness(0.004, (0.99, 0.99, 0.001))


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
    meshes: dict[str, Mesh] = field(default_factory=dict)
    servos: tuple[Servo, ...] = ()
    shoe: Shoe | None = None
    contact: Softness = HARD_CONTACT
    stops: Softness = HARD_STOPS
    """Of the joints' limits and dry friction."""
    cycle: Cycle | None = None

    @property
    def actuators(self) -> tuple[Motor | Servo, ...]:
        """In the order of a command's targets."""
        return (*self.motors, *self.servos)

    @cached_property
    def hinge_roles(self) -> dict[str, str]:
        """The role of every hinge, by name, those that close loops included."""
        roles = {joint.name: joint.role for joint in self.joints if joint.kind == "hinge"}
        return roles | {closure.name: closure.role for closure in self.closures}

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
    def joint_columns(self) -> dict[str, int]:
        """Each joint's place among the joints, by name."""
        return {joint.name: column for column, joint in enumerate(self.joints)}

    @cached_property
    def actuator_columns(self) -> list[int]:
        return [self.joint_columns[each.joint] for each in self.actuators]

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
