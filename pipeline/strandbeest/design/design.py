"""A checked design, with every default filled in."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike
from strandbeest_parts.sizes import Hardware

from strandbeest.catalogue.entry import parse_entry
from strandbeest.catalogue.hardware import FITS_MM, m3
from strandbeest.catalogue.motors import Gearmotor
from strandbeest.catalogue.plastics import SHOE_PLASTIC, Plastic
from strandbeest.design.choices import LINKAGE, MOTOR, PLASTIC, Chosen
from strandbeest.design.schema import LOOP_PLAY_MM, SHOE_TREADS, DesignFile, JointFit
from strandbeest.errors import InputError, suggest
from strandbeest.linkage.definition import Hole, Linkage
from strandbeest.linkage.files import parse_linkage
from strandbeest.linkage.jam import require_whole_turn
from strandbeest.linkage.path import no_slip_travel_mm
from strandbeest.linkage.solver import Motion, solve, whole_turn

if TYPE_CHECKING:
    from strandbeest_parts.shoe import ShoeSize

LEG_COUNTS = (8, 12, 16)
MAX_LENGTH_MM = 2000
MIN_LENGTH_MM = 0.001
_USUAL_RPM = 60.0
_USUAL_SPEED_SHARE = 2 / 3
"""Of a motor's free speed. It leaves a third of the stall torque to walk with."""
THINNEST_WALL_MM = 1.2
THINNEST_SHOE_MM = 2.4


@dataclass(frozen=True)
class Fit:
    clearance_mm: float
    axial_play_mm: float
    tilt_deg: float
    axial_offset_mm: float


@dataclass(frozen=True)
class Design:
    """`file` holds the keys as they were given; the properties supply what they leave open."""

    file: DesignFile
    chosen: Mapping[str, Chosen]
    """The files that its keys name, by key."""
    sources: tuple[Path, ...] = field(default=(), compare=False, repr=False)
    """The files that it was read from. No command replaces them."""

    def __post_init__(self) -> None:
        if faults := list(self._name_faults()) or list(self._value_faults()):
            raise InputError("\n".join(faults))

    def checked(self) -> "Design":
        """Also require that the linkage turns. Only a sweep's base may skip this, as its rows may mend it."""
        require_whole_turn(self.turn)
        return self

    @cached_property
    def linkage(self) -> Linkage:
        chosen = self.chosen[LINKAGE.key]
        return parse_linkage(chosen.text, chosen.file_name)

    @cached_property
    def motor(self) -> Gearmotor:
        chosen = self.chosen[MOTOR.key]
        return parse_entry(Gearmotor, chosen.text, chosen.file_name)

    @cached_property
    def plastic(self) -> Plastic:
        """Of every printed part but the shoes."""
        chosen = self.chosen[PLASTIC.key]
        return parse_entry(Plastic, chosen.text, chosen.file_name)

    @property
    def hardware(self) -> Hardware:
        return m3()

    @cached_property
    def lengths(self) -> dict[str, float]:
        """In mm, after scaling."""
        return {
            name: length * self.file.scale
            for name, length in (self.linkage.lengths | self.file.lengths).items()
        }

    @property
    def legs(self) -> int:
        return self.linkage.legs if self.file.legs is None else self.file.legs

    @property
    def pins_per_crank(self) -> int:
        return self.legs // (2 * self.linkage.feet_per_pin)

    @property
    def pin_phases_deg(self) -> tuple[float, ...]:
        given = self.file.drive.pin_phases_deg
        return (
            tuple(360 * pin / self.pins_per_crank for pin in range(self.pins_per_crank))
            if given is None
            else given
        )

    @property
    def side_offset_deg(self) -> float:
        given = self.file.drive.side_offset_deg
        return 180 / self.pins_per_crank if given is None else given

    @property
    def rpm(self) -> float:
        """The speed controller's target."""
        given = self.file.drive.rpm
        return min(_USUAL_RPM, self.motor.free_rpm * _USUAL_SPEED_SHARE) if given is None else given

    @property
    def shoe(self) -> "ShoeSize | None":
        if (tread := SHOE_TREADS.get(self.file.feet.shoe)) is None:
            return None
        from strandbeest_parts.shoe import ShoeSize

        return ShoeSize(self.file.feet.radius, self.file.links.thickness, tread)

    @property
    def foot_radius_mm(self) -> float:
        """With its shoe on."""
        return self.shoe.radii[-1] if self.shoe else self.file.feet.radius

    @cached_property
    def fits(self) -> dict[str, Fit]:
        """Each joint's own table comes first, then [joints.default], then the built-in values."""
        fits = {}
        for name, joint in self.linkage.joints.items():
            values = {
                "clearance": FITS_MM["close"],
                "axial_play": LOOP_PLAY_MM if joint.closes_loop else 0.0,
            }
            for table in ("default", name):
                values |= self.file.joints.get(table, JointFit()).model_dump(exclude_none=True)
            fits[name] = Fit(
                values["clearance"],
                values["axial_play"],
                values.get("tilt_deg", 0.0),
                values.get("axial_offset", 0.0),
            )
        return fits

    @cached_property
    def hole_clearances(self) -> dict[Hole, float]:
        """A hole that two joints share takes the larger clearance."""
        return {
            hole: max(fit.clearance_mm for fit in self.fits_at(hole[1], hole[0]))
            for hole in self.linkage.holes
        }

    def fits_at(self, pin: str, body: str | None = None) -> list[Fit]:
        """The fits of the joints on a pin, or of those that one body has there."""
        joints = self.linkage.joints.values()
        return [
            self.fits[j.name] for j in joints if j.pin == pin and body in (None, j.parent, j.child)
        ]

    def motion(self, angles: ArrayLike, mirrored: bool = False) -> Motion:
        return solve(self.linkage, self.lengths, angles, mirrored)

    @cached_property
    def turn(self) -> Motion:
        """One leg over a whole turn, every tenth of a degree."""
        return self.motion(whole_turn(3600))

    @cached_property
    def travel_per_turn_mm(self) -> float:
        """With no slip, for an anticlockwise turn seen from the right. Its sign says which way to drive."""
        return no_slip_travel_mm(
            self.linkage, self.lengths, self.pin_phases_deg, self.foot_radius_mm
        )

    def _name_faults(self) -> Iterator[str]:
        known = {"lengths": list(self.linkage.lengths), "joints": ["default", *self.linkage.joints]}
        for table, names in known.items():
            for name in getattr(self.file, table):
                if name not in names:
                    yield f"{table}.{name} is not in the linkage {self.file.linkage}. {suggest(name, names)}"

    def _length_faults(self) -> Iterator[str]:
        """The limits are on the scaled lengths, so the file's may be in any unit."""
        scale = self.file.scale
        given = self.linkage.lengths | self.file.lengths
        longest = max(given, key=lambda name: abs(given[name]))
        if abs(self.lengths[longest]) > MAX_LENGTH_MM:
            yield (
                f"lengths.{longest} at scale = {scale:g} is {self.lengths[longest]:g} mm; "
                f"the limit is {MAX_LENGTH_MM} mm."
            )
        shortest = min(sorted(self.linkage.positive_lengths), key=given.__getitem__)
        if self.lengths[shortest] < MIN_LENGTH_MM:
            yield (
                f"lengths.{shortest} = {given[shortest]:g} at scale = {scale:g}: a distance should "
                f"come to at least {MIN_LENGTH_MM} mm."
            )

    def _value_faults(self) -> Iterator[str]:
        file = self.file
        yield from self._length_faults()
        counts = [count for count in LEG_COUNTS if count % (2 * self.linkage.feet_per_pin) == 0]
        if self.legs not in counts:
            yield f"legs = {self.legs}: should be one of {', '.join(map(str, counts))}. A walker on fewer falls over."
        elif len(self.pin_phases_deg) != self.pins_per_crank:
            yield (
                f"drive.pin_phases_deg has {len(self.pin_phases_deg)} angles, but legs = {self.legs} puts "
                f"{self.pins_per_crank} pins on each crank. Give {self.pins_per_crank}, or leave the key out."
            )
        hole = self.hardware.thread.diameter + max(self.hole_clearances.values())
        if file.links.width < (needed := np.round(hole + 2 * THINNEST_WALL_MM, 6)):
            yield (
                f"links.width = {file.links.width:g} is too narrow for a {hole:g} mm hole with {THINNEST_WALL_MM} mm "
                f"of wall each side. Use at least {needed:g}."
            )
        for name in self.linkage.loop_joints:
            if self.fits[name].tilt_deg:
                yield (
                    f"joints.{name}.tilt_deg: a joint that closes a loop is modelled as a ball, so it has no axis to "
                    f"tilt. Tilt one of {', '.join(self.linkage.tree_joints)}."
                )
        if self.shoe and file.links.thickness < THINNEST_SHOE_MM:
            yield f"feet.shoe = {file.feet.shoe} needs links.thickness of {THINNEST_SHOE_MM} or more, to grip the foot."
        if file.feet.contact != "sphere" and bool(self.shoe) != (file.feet.contact == "deformable"):
            yield (
                f"feet.contact = {file.feet.contact} does not go with feet.shoe = {file.feet.shoe}. A shoe is a "
                "sphere or deformable, and only a shoe is deformable."
            )
        if self.plastic.name == SHOE_PLASTIC:
            yield f"material = {file.material}: the name {SHOE_PLASTIC} is kept for the shoes' plate."
        if self.rpm >= self.motor.free_rpm:
            yield (
                f"drive.rpm = {self.rpm:g}: drive.motor = {file.drive.motor} has no torque left at "
                f"{self.motor.free_rpm:g} rpm. Leave the key out, or use a faster motor."
            )
