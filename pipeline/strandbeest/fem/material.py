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
_KG_M3_PER_G_CM3 = 1000
_T_MM3_PER_KG_M3 = 1e-12


@dataclass(frozen=True)
class _Range:
    low: float
    high: float
    in_words: str

    def __contains__(self, value: object) -> bool:
        return isinstance(value, Real) and self.low <= float(value) <= self.high


_RANGES = {
    "youngs_modulus_mpa": _Range(low=1e-9, high=1e7, in_words="from 1e-9 to 1e7"),
    "poisson_ratio": _Range(low=-0.999, high=0.499, in_words="above -1 and below 0.5"),
    "density_kg_m3": _Range(low=1e-3, high=1e6, in_words="from 0.001 to 1e6"),
    "mass_damping_per_s": _Range(low=0, high=1e9, in_words="0 or more"),
    "stiffness_damping_s": _Range(low=0, high=1e9, in_words="0 or more"),
    "strength_mpa": _Range(low=1e-9, high=math.inf, in_words="above 0"),
}


@dataclass(frozen=True)
class Material:
    """An isotropic, elastic material, with Rayleigh's damping.

    Attributes:
        youngs_modulus_mpa: Its stiffness.
        poisson_ratio: Above -1 and below 0.5.
        density_kg_m3: Its density.
        mass_damping_per_s: The damping's share of the mass matrix. It slows any motion.
        stiffness_damping_s: Its share of the stiffness matrix. It resists changes of strain alone.
        strength_mpa: A von Mises stress past this is a fault. By default there is no limit.
        law: "corotated", which holds to 20% strain; "neo-hookean", to 100%; or "linear", to 5%,
            with rotation counting as strain.

    Raises:
        InputError: A number is out of its range, or there is no such law.
    """

    youngs_modulus_mpa: float
    poisson_ratio: float
    density_kg_m3: float
    mass_damping_per_s: float = 0.0
    stiffness_damping_s: float = 0.0
    strength_mpa: float = math.inf
    law: str = "corotated"

    def __post_init__(self) -> None:
        for name, allowed in _RANGES.items():
            value = getattr(self, name)
            if value not in allowed:
                raise InputError(
                    f"No material has {name} = {value}: it should be {allowed.in_words}."
                )
        if self.law not in LAWS:
            hint = suggest(str(self.law), LAWS)
            raise InputError(f"law = {self.law} is not available. {hint}")

    @classmethod
    def named(cls, name: str) -> "Material":
        """A built-in plastic, or the one in a plastic's file.

        Args:
            name: A plastic's name, in any case, or a path that ends in `.toml`.

        Returns:
            That plastic, undamped and with the corotated law.

        Raises:
            InputError: There is no such plastic or file, or the file is wrong.
        """
        lowered = name.strip().lower()
        if lowered in PLASTICS:
            return cls.of(built_in_plastic(lowered))
        if not lowered.endswith(".toml"):
            raise InputError(f"The material {name} is not known. {suggest(name, PLASTICS)}")
        text = read_text(Path(name))
        return cls.of(parse_entry(Plastic, text, name))

    @classmethod
    def of(cls, plastic: Plastic) -> "Material":
        return cls(
            youngs_modulus_mpa=plastic.youngs_modulus_mpa,
            poisson_ratio=plastic.poisson_ratio,
            density_kg_m3=plastic.density_g_cm3 * _KG_M3_PER_G_CM3,
            strength_mpa=plastic.strength_mpa,
        )

    @property
    def lame(self) -> tuple[float, float]:
        """Lamé's λ and μ, in MPa."""
        mu = self.youngs_modulus_mpa / (2 + 2 * self.poisson_ratio)
        lam = 2 * mu * self.poisson_ratio / (1 - 2 * self.poisson_ratio)
        return lam, mu

    @property
    def density_t_mm3(self) -> float:
        return self.density_kg_m3 * _T_MM3_PER_KG_M3
