"""Gearmotors."""

from typing import Annotated

from pydantic import Field, StrictStr, ValidationInfo, field_validator

from strandbeest.catalogue.entry import Entry, built_in, figure

MOTORS = built_in("motors")


class Gearmotor(Entry):
    """At 6 V. The case is a box, measured from the shaft where that leaves it."""

    title: StrictStr = Field(min_length=1, max_length=80, description="what to ask a shop for")
    free_rpm: float = figure(10, 1000, "with no load")
    stall_nm: float = figure(0.005, 20, "the torque when it is held still")
    gear_ratio: float = figure(1, 2000, "turns of the rotor for one of the shaft")
    rotor_kg_m2: float = figure(1e-9, 1e-4, "the rotor's inertia; about 2e-8 in an N20")
    mass_g: float = figure(1, 1000, "of the whole motor")
    width_mm: float = figure(8, 60, "fore and aft")
    above_mm: float = figure(4, 40, "from the shaft to the top of the case")
    below_mm: float = figure(4, 100, "from the shaft to the bottom of the case")
    length_mm: float = figure(8, 100, "along the shaft")
    rear_room_mm: float = figure(1, 40, "behind the case, for terminals or a second shaft")
    shaft_diameter_mm: float = figure(2, 6, "of the output shaft")
    shaft_length_mm: float = figure(6, 11, "from the case; the coupling has room for no more")
    shaft_flats_mm: tuple[Annotated[float, Field(strict=True)], ...] = Field(
        min_length=1,
        max_length=2,
        description="the distance from the axis to each flat; a second one is negative",
    )

    @field_validator("shaft_flats_mm")
    @classmethod
    def _flats_are_on_the_shaft(
        cls, flats: tuple[float, ...], others: ValidationInfo
    ) -> tuple[float, ...]:
        if "shaft_diameter_mm" not in others.data:
            return flats
        radius = others.data["shaft_diameter_mm"] / 2
        distances = (max(flats), -min(flats))[: len(flats)]
        if not all(radius / 3 <= each < radius for each in distances):
            raise ValueError(f"each flat should lie from {radius / 3:.2f} to under {radius:g} out")
        return flats
