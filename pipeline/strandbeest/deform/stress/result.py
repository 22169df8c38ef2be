"""What `stress` gives."""

from dataclasses import dataclass

from strandbeest.results import FolderResult


@dataclass(frozen=True)
class LinkFigures:
    """One link under one loading."""

    max_stress_mpa: float
    max_deflection_mm: float
    safety_factor: float
    buckling_factor: float
    worst_angle_deg: float


@dataclass(frozen=True)
class LinkStress:
    """One link: the worse of its two loadings, and then each."""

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
    """The whole leg under one loading."""

    valid: bool
    faults: list[str]
    leg_buckling_factor: float


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Stress(FolderResult):
    """How a leg's links bend, and the largest safe payload."""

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
    """What is wrong with the design's own payload, if anything."""
