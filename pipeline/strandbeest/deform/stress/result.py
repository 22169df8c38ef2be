"""What `stress` gives."""

from dataclasses import dataclass

from strandbeest.results import FolderResult


@dataclass(frozen=True)
class LinkFigures:
    """One link under one loading.

    Attributes:
        max_stress_mpa: The peak von Mises stress on its surface.
        max_deflection_mm: The most that it bends, less rigid motion.
        safety_factor: The plastic's strength over the peak stress.
        buckling_factor: How many times this load would buckle it, as a strut.
        worst_angle_deg: The crank angle at which the stress peaks.
    """

    max_stress_mpa: float
    max_deflection_mm: float
    safety_factor: float
    buckling_factor: float
    worst_angle_deg: float


@dataclass(frozen=True)
class LinkStress:
    """One link: the worse of its two loadings, and then each.

    Attributes:
        max_stress_mpa: The higher of the two peak stresses.
        max_deflection_mm: The larger deflection.
        safety_factor: The lower one.
        buckling_factor: The lower one.
        walking: Over the last turn of a simulated walk.
        stalled: With one foot blocked, and taking its motor's whole stall torque.
    """

    max_stress_mpa: float
    max_deflection_mm: float
    safety_factor: float
    buckling_factor: float
    walking: LinkFigures
    stalled: LinkFigures

    @classmethod
    def of(cls, walking: LinkFigures, stalled: LinkFigures) -> "LinkStress":
        return cls(
            max_stress_mpa=max(walking.max_stress_mpa, stalled.max_stress_mpa),
            max_deflection_mm=max(walking.max_deflection_mm, stalled.max_deflection_mm),
            safety_factor=min(walking.safety_factor, stalled.safety_factor),
            buckling_factor=min(walking.buckling_factor, stalled.buckling_factor),
            walking=walking,
            stalled=stalled,
        )


@dataclass(frozen=True)
class LegFigures:
    """The whole leg under one loading.

    Attributes:
        valid: Whether there are no `faults`.
        faults: Why the model does not hold: a link passes its strength or bends by 5% of its
            length, or a buckling factor is under 2.
        leg_buckling_factor: How many times this load would fold the whole leg sideways.
    """

    valid: bool
    faults: list[str]
    leg_buckling_factor: float


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Stress(FolderResult):
    """How a leg's links bend, and the largest safe payload.

    Attributes:
        links: Each link's figures, by its name.
        walking: The whole leg in the simulated walk, with its foot free.
        stalled: The whole leg with its foot blocked and held, and its motor stalled.
        layers: How many the links lie in. Most of the stress is bending across them.
        foot_sag_mm: The most that the links' bending lets a foot rise in the walk.
        shoe_compression_mm: The most that a shoe gives in the walk, or None without shoes.
        max_payload_g: To 25 g, the most that it walks with in MuJoCo at 70% of its speed, with a
            margin of 2 on strength and on buckling.
        payload_limit: What stops it carrying more.
        overloaded: What is wrong with the design's own payload, if anything.
        notes: Anything else to know, such as that the kit is too large for the bed.
    """

    command = "stress"
    file_names = ("stress.html",)

    links: dict[str, LinkStress]
    walking: LegFigures
    stalled: LegFigures
    layers: int
    foot_sag_mm: float
    shoe_compression_mm: float | None
    max_payload_g: int
    payload_limit: str
    overloaded: str | None
    notes: list[str]
