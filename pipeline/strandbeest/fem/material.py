"""What a deformable body is made of."""

import math
from dataclasses import dataclass
from numbers import Real
from pathlib import Path

from strandbeest.catalogue.entry import parse_entry
from strandbeest.catalogue.plastics import PLASTICS, Plastic, built_in_plastic
from strandbeest.errors import InputError, suggest
from strandbeest.files.toml import read_text

LAWS = ("corotated", "neo-hookean", "linear")


@dataclass(frozen=True)
class Material:
    """Isotropic and elastic. Damping is Rayleigh's: a share of the mass matrix, and one of the stiffness matrix."""

    youngs_modulus_mpa: float
    poisson_ratio: float
    density_kg_m3: float
    mass_damping_per_s: float = 0.0
    stiffness_damping_s: float = 0.0
    strength_mpa: float = math.inf
    law: str = "corotated"

    def __post_init__(self) -> None:
        ranges = {
            "youngs_modulus_mpa": (1e-9, 1e7, "from 1e-9 to 1e7"),
            "poisson_ratio": (-0.999, 0.499, "above -1 and below 0.5"),
            "density_kg_m3": (1e-3, 1e6, "from 0.001 to 1e6"),
            "mass_damping_per_s": (0, 1e9, "0 or more"),
            "stiffness_damping_s": (0, 1e9, "0 or more"),
            "strength_mpa": (1e-9, math.inf, "above 0"),
        }
        for name, (low, high, wanted) in ranges.items():
            if (
                not isinstance(value := getattr(self, name), Real)
                or not low <= float(value) <= high
            ):
                raise InputError(f"No material has {name} = {value}: it should be {wanted}.")
        if self.law not in LAWS:
            raise InputError(f"law = {self.law} is not available. {suggest(str(self.law), LAWS)}")

    @classmethod
    def named(cls, name: str) -> "Material":
        """A built-in plastic, or the one in a plastic's file.

        Raises:
            InputError: There is no such plastic or file, or the file is wrong.
        """
        lowered = name.strip().lower()
        if lowered in PLASTICS:
            return cls.of(built_in_plastic(lowered))
        if not lowered.endswith(".toml"):
            raise InputError(f"The material {name} is not known. {suggest(name, PLASTICS)}")
        return cls.of(parse_entry(Plastic, read_text(Path(name)), name))

    @classmethod
    def of(cls, plastic: Plastic) -> "Material":
        return cls(
            youngs_modulus_mpa=plastic.youngs_modulus_mpa,
            poisson_ratio=plastic.poisson_ratio,
            density_kg_m3=plastic.density_g_cm3 * 1000,
            strength_mpa=plastic.strength_mpa,
        )

    @property
    def lame(self) -> tuple[float, float]:
        """λ and μ."""
        mu = self.youngs_modulus_mpa / (2 + 2 * self.poisson_ratio)
        return 2 * mu * self.poisson_ratio / (1 - 2 * self.poisson_ratio), mu

    @property
    def density_t_mm3(self) -> float:
        return self.density_kg_m3 * 1e-12
