"""Materials, motors and fits. The figures come from makers' data sheets and standards, not from our own tests."""

from dataclasses import dataclass, replace

FITS_MM = {"close": 0.2, "normal": 0.4, "loose": 0.6}
"""ISO 273 clearance holes for M3, on the diameter."""


@dataclass(frozen=True)
class Plastic:
    """As printed, along the layers. Poisson's ratios are assumed."""

    density_g_cm3: float
    youngs_modulus_mpa: float
    poisson_ratio: float
    strength_mpa: float


RIGID_PLASTICS = {"pla": Plastic(1.24, 2300, 0.35, 51), "petg": Plastic(1.27, 1500, 0.38, 47)}
PLASTICS = RIGID_PLASTICS | {"tpu": Plastic(1.22, 40, 0.45, 24)}
"""TPU is 95A, which its makers put at 26 to 67 MPa."""
SHOE_TREADS = {"soft": 0.16, "firm": 0.26}
"""The tread's thickness over its inner radius."""


@dataclass(frozen=True)
class Gearmotor:
    """At 6 V. The case is a box about the shaft: `width` fore and aft, `above` and `below` it, `length` behind it."""

    title: str
    free_rpm: float
    stall_nm: float
    gear_ratio: float
    rotor_kg_m2: float
    """Estimated from the rotor's size: makers do not publish it."""
    mass_g: float
    width_mm: float
    above_mm: float
    below_mm: float
    length_mm: float
    shaft_diameter_mm: float
    shaft_length_mm: float
    shaft_flats_mm: tuple[float, ...]
    """Each flat's signed distance from the axis."""
    rear_room_mm: float
    """Behind the case, for terminals or a second shaft."""


_N20 = Gearmotor(
    title="N20 gearmotor 150:1 6 V",
    free_rpm=90,
    stall_nm=0.108,
    gear_ratio=150,
    rotor_kg_m2=2.2e-8,
    mass_g=10,
    width_mm=12,
    above_mm=5,
    below_mm=5,
    length_mm=25,
    shaft_diameter_mm=3,
    shaft_length_mm=9,
    shaft_flats_mm=(1.0,),
    rear_room_mm=4,
)
MOTORS = {
    "n20-100": replace(
        _N20, title="N20 gearmotor 100:1 6 V", free_rpm=130, stall_nm=0.073, gear_ratio=100
    ),
    "n20-150": _N20,
    "n20-298": replace(
        _N20, title="N20 gearmotor 298:1 6 V", free_rpm=45, stall_nm=0.196, gear_ratio=298
    ),
    "tt-48": Gearmotor(
        title="TT gearmotor 48:1 6 V",
        free_rpm=200,
        stall_nm=0.078,
        gear_ratio=48,
        rotor_kg_m2=1.5e-7,
        mass_g=30.6,
        width_mm=22.4,
        above_mm=11.5,
        below_mm=58.5,
        length_mm=18.8,
        shaft_diameter_mm=5.4,
        shaft_length_mm=9,
        shaft_flats_mm=(1.85, -1.85),
        rear_room_mm=10,
    ),
}
