"""From a kit to the robot that it makes. This is the one place where mm and g become m and kg."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from strandbeest_parts.part import Part

from strandbeest.arrays import Floats
from strandbeest.design.design import Design
from strandbeest.kit import kit as kits
from strandbeest.kit.colours import colour_of
from strandbeest.kit.kit import SIDES, Kit, Piece
from strandbeest.kit.mass.inertia import NOTHING, Inertia
from strandbeest.kit.mass.printed import outline_inertias
from strandbeest.linkage import definition
from strandbeest.linkage.definition import CRANK, FRAME
from strandbeest.robot.colliders import colliders_of, feet_of
from strandbeest.robot.feet import foot_hull, hull_name
from strandbeest.robot.robot import (
    Body,
    Closure,
    Foot,
    Joint,
    Mesh,
    Motor,
    Robot,
    Shape,
    translation,
)
from strandbeest.robot.shoes import flex_of, shoe_of

if TYPE_CHECKING:
    from strandbeest.kit.export.solids import Made

M_PER_MM, KG_PER_G = 1e-3, 1e-3
_BASE_FROM_MACHINE = np.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
_METRES = np.diag([M_PER_MM] * 3 + [1])
_LEFT = np.array([0.0, 1.0, 0.0])


def solid_robot(kit: Kit, made: Mapping[Part, "Made"]) -> Robot:
    """With inertias from the solids, and every piece as a mesh."""
    meshes = {part.name: Mesh(each.mesh.vertices, each.mesh.faces) for part, each in made.items()}
    return _robot(kit, {part: each.inertia for part, each in made.items()}, meshes)


def outline_robot(kit: Kit) -> Robot:
    """The same machine with inertias from its outlines, and nothing to show. It needs no CadQuery."""
    return _robot(kit, outline_inertias(kit), {})


def _robot(kit: Kit, inertias: Mapping[Part, Inertia], meshes: dict[str, Mesh]) -> Robot:
    """`inertias` and `meshes` are in each part's own frame, in g and mm."""
    feet = kit.design.file.feet
    hulls = {
        hull_name(part, pin): foot_hull(part, pin, feet.radius)
        for part in kit.quantities
        for pin in feet_of(kit, part)
        if feet.contact == "hull"
    }
    walker = _Walker(kit)
    for body, joint in _joints(kit):
        walker.add_joint(body, joint)
    return Robot(
        "strandbeest",
        tuple(walker.body(name, inertias, bool(meshes)) for name in walker.origins),
        tuple(walker.joints),
        tuple(walker.closures),
        motors_of(kit.design),
        tuple(walker.feet()),
        kit.design.file.friction.ground,
        {
            name: Mesh(mesh.vertices * M_PER_MM, mesh.faces)
            for name, mesh in (meshes | hulls).items()
        },
        shoe=shoe_of(kit.design),
    )


def motors_of(design: Design) -> tuple[Motor, ...]:
    each = design.motor
    ratings = (each.stall_nm, each.free_rpm * np.pi / 30, each.gear_ratio, each.rotor_kg_m2)
    return tuple(Motor(side, f"{side}_{FRAME}-{CRANK}", *ratings) for side in SIDES)


def foot_name(linkage: definition.Linkage, leg: kits.Body, sole: str) -> str:
    """`leg` is any body of that leg."""
    link = linkage.link_of(sole)
    body = leg.joined_to(link).name
    return body if len(linkage.soles_on(link)) == 1 else f"{body}_{sole}"


def _joints(kit: Kit) -> Iterator[tuple[kits.Body, definition.Joint]]:
    """Each joint of the machine with its child body: a crank, and then its legs."""
    first, *in_leg = kit.design.linkage.joints.values()
    for side in SIDES:
        yield kits.Body(CRANK, side), first
        legs = {body.leg: body for body in kit.bodies if body.side == side and body.leg}
        yield from (
            (leg.joined_to(joint.child), joint) for leg in legs.values() for joint in in_leg
        )


class _Walker:
    def __init__(self, kit: Kit) -> None:
        self.kit = kit
        self.base_from = {}
        for piece, transform in kit.transforms().items():
            self.base_from[piece] = _BASE_FROM_MACHINE @ transform
            self.base_from[piece][:3, 3] *= M_PER_MM
        self.owner = {piece: piece.body.name for piece in kit.pieces}
        self.main_piece = {piece.body: piece for piece in kit.pieces if piece.part.family == "link"}
        self.main_piece |= {
            piece.body: piece for piece in kit.pieces if piece.part.name == "coupling"
        }
        self.origins: dict[str, Floats] = {FRAME: np.zeros(3)}
        self.joints: list[Joint] = []
        self.closures: list[Closure] = []

    def frame(self, piece: Piece, name: str) -> Floats:
        """Where one of a part's named frames is, in the base's frame."""
        frame = piece.part.frames[name]
        return (self.base_from[piece] @ _METRES @ [frame.at.real, frame.at.imag, frame.z, 1])[:3]

    def add_joint(self, child: kits.Body, joint: definition.Joint) -> None:
        design = self.kit.design
        fit, friction = design.fits[joint.name], design.file.friction.joint_torque_nm
        name, parent = (
            f"{child.side}{child.leg or ''}_{joint.name}",
            child.joined_to(joint.parent).name,
        )
        place = self.frame(self.main_piece[child], "inner" if child.role == CRANK else joint.pin)
        # Seen from the right, +y turns clockwise. A crank's axis points so that a positive speed walks forward.
        axis = -_LEFT if child.role == CRANK and design.travel_per_turn_mm > 0 else _LEFT
        tilt = np.radians(fit.tilt_deg)
        axis = axis[1] * np.array([0, np.cos(tilt), np.sin(tilt)])
        if fit.axial_play_mm:
            half = fit.axial_play_mm * M_PER_MM / 2
            slide = f"{name}_slider"
            self.joints.append(
                Joint(
                    f"{name}_slide",
                    "slide",
                    parent,
                    slide,
                    place - self.origins[parent],
                    _LEFT,
                    (-half, half),
                )
            )
            self.owner[self._loose_piece_at(place)] = slide
            self.origins[slide], parent = place, slide
        on_parent, clearance = place - self.origins[parent], fit.clearance_mm * M_PER_MM
        on_parent += _LEFT * fit.axial_offset_mm * M_PER_MM
        if joint.closes_loop:
            on_child = place - self.origins[child.name]
            self.closures.append(
                Closure(name, parent, on_parent, child.name, on_child, axis, friction, clearance)
            )
        else:
            self.joints.append(
                Joint(name, "hinge", parent, child.name, on_parent, axis, None, friction, clearance)
            )
            self.origins[child.name] = place

    def _loose_piece_at(self, place: Floats) -> Piece:
        """A slide's helper body needs mass, so it carries real hardware that floats on its pin: the screw if it can."""
        free = [
            piece
            for piece, owner in self.owner.items()
            if owner == piece.body.name
            and piece.part.family in ("screw", "nut", "washer", "spacer", "shim")
            if piece.body.leg or piece.part.family not in ("screw", "nut")
        ]
        offsets = np.array([self.base_from[piece][:3, 3] for piece in free]) - place
        away = 1e3 * np.hypot(offsets[:, 0], offsets[:, 2]) + abs(offsets[:, 1])
        away += [0 if piece.part.family == "screw" else 0.05 for piece in free]
        return free[int(away.argmin())]

    def body(self, name: str, inertias: Mapping[Part, Inertia], with_visuals: bool) -> Body:
        inertia, visuals, colliders = NOTHING, [], []
        for piece in (piece for piece, owner in self.owner.items() if owner == name):
            body_from_part, label = (
                translation(-self.origins[name]) @ self.base_from[piece],
                self.kit.names[piece],
            )
            own = inertias[piece.part].moved(body_from_part @ _METRES) * KG_PER_G
            inertia += own
            visuals.append(
                Shape(
                    label,
                    "mesh",
                    body_from_part,
                    (),
                    piece.part.name,
                    colour_of(self.kit, piece.part),
                    own.mass,
                )
            )
            for shape in colliders_of(self.kit, piece.part):
                placed = body_from_part @ _METRES @ shape.body_from_shape @ np.linalg.inv(_METRES)
                size = tuple(length * M_PER_MM for length in shape.size)
                colliders.append(
                    replace(shape, name=f"{label}.{shape.name}", body_from_shape=placed, size=size)
                )
        return Body(name, inertia, tuple(visuals) if with_visuals else (), tuple(colliders))

    def feet(self) -> Iterator[Foot]:
        radius = self.kit.design.foot_radius_mm * M_PER_MM
        for body, piece in self.main_piece.items():
            for pin in feet_of(self.kit, piece.part):
                centre = self.frame(piece, pin) - self.origins[body.name]
                yield Foot(
                    foot_name(self.kit.design.linkage, body, pin),
                    body.name,
                    centre,
                    radius,
                    flex_of(self.kit.design, pin, centre, self.base_from[piece][:3, :3]),
                )
