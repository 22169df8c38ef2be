"""Gearmotors."""

from typing import Annotated

from pydantic import Field, StrictStr, ValidationInfo, field_validator

from strandbeest.catalogue.entry import Entry, built_in, figure

MOTORS = built_in("motors")

_DEEPEST_FLAT_DIVISOR = 3
"""A flat is no nearer the axis than the shaft's radius over this. The limit is assumed."""


class Gearmotor(Entry):
    """At 6 V. The case is a box, measured from the shaft where that leaves it."""

    title: StrictStr = Field(min_length=1, max_length=80, description="what to ask a shop for")
    free_rpm: float = figure(low=10, high=1000, meaning="with no load")
    stall_nm: float = figure(low=0.005, high=20, meaning="the torque when it is held still")
    gear_ratio: float = figure(low=1, high=2000, meaning="turns of the rotor for one of the shaft")
    rotor_kg_m2: float = figure(
        low=1e-9,
        high=1e-4,
        meaning="the rotor's inertia; about 2e-8 in an N20",
    )
    mass_g: float = figure(low=1, high=1000, meaning="of the whole motor")
    width_mm: float = figure(low=8, high=60, meaning="fore and aft")
    above_mm: float = figure(low=4, high=40, meaning="from the shaft to the top of the case")
    below_mm: float = figure(low=4, high=100, meaning="from the shaft to the bottom of the case")
    length_mm: float = figure(low=8, high=100, meaning="along the shaft")
    rear_room_mm: float = figure(
        low=1,
        high=40,
        meaning="behind the case, for terminals or a second shaft",
    )
    shaft_diameter_mm: float = figure(low=2, high=6, meaning="of the output shaft")
    shaft_length_mm: float = figure(
        low=6,
        high=11,
        meaning="from the case; the coupling has room for no more",
    )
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
            return flats  # the diameter is at fault, and has its own message
        radius = others.data["shaft_diameter_mm"] / 2
        nearest = radius / _DEEPEST_FLAT_DIVISOR
        distances = [max(flats)]
        if len(flats) == 2:
            distances.append(-min(flats))
        if not all(nearest <= each < radius for each in distances):
            raise ValueError(f"each flat should lie from {nearest:.2f} to under {radius:g} out")
        return flats
