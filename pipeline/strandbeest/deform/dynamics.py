"""Implicit steps of second order, by TR-BDF2. Vibrations too fast for the step die away."""

from collections.abc import Callable
from dataclasses import dataclass

from scipy import sparse

from strandbeest.arrays import Floats
from strandbeest.deform.newton import Newton
from strandbeest.deform.system import System
from strandbeest.errors import CheckError, InputError

_STAGE_SHARE = 1 - 0.5**0.5
"""Of a step. Both stages are then backward Euler steps of one length, and share a factor."""
_SHORTEST_S = 1e-12
_LONGEST_S = 1e6


@dataclass(frozen=True, eq=False)
class _Variables:
    """All that a step advances, or else the rates at which they change."""

    positions: Floats
    velocities: Floats
    strains: list[Floats]

    def combined(
        self, other: "_Variables", rule: Callable[[Floats, Floats], Floats]
    ) -> "_Variables":
        strains = zip(self.strains, other.strains, strict=True)
        return _Variables(
            positions=rule(self.positions, other.positions),
            velocities=rule(self.velocities, other.velocities),
            strains=[rule(own, others) for own, others in strains],
        )


class Stepper:
    """It keeps the last step's rates and factor: make a new one if anything else moves a body."""

    def __init__(self, system: System, newton: Newton) -> None:
        self._system = system
        self._newton = newton
        self._seconds = 0.0
        self._rates: _Variables | None = None

    def step(
        self, *, positions: Floats, velocities: Floats, time_s: float, seconds: float
    ) -> tuple[Floats, Floats]:
        """The new positions and velocities."""
        if not _SHORTEST_S <= seconds <= _LONGEST_S:
            raise InputError(f"A step of {seconds} s: it should be above 0.")
        if seconds != self._seconds:
            self._newton.forget()
        self._seconds = seconds
        stage_s = _STAGE_SHARE * seconds
        start = _Variables(
            positions=positions,
            velocities=velocities,
            strains=self._system.strains(positions),
        )

        if self._rates is None:
            # With no acceleration known yet, the first stage is backward Euler instead.
            leaning = start
            first_s = stage_s
        else:
            leaning = start.combined(self._rates, lambda old, rate: old + stage_s * rate)
            first_s = 2 * stage_s
        first = self._backward_euler(leaning, seconds=stage_s, end_s=time_s + first_s)

        reach = (seconds - stage_s) / first_s
        onward = start.combined(first, lambda old, new: old + reach * (new - old))
        end = self._backward_euler(onward, seconds=stage_s, end_s=time_s + seconds)
        self._rates = onward.combined(end, lambda old, new: (new - old) / stage_s)
        return end.positions, end.velocities

    def _backward_euler(self, start: _Variables, *, seconds: float, end_s: float) -> _Variables:
        system = self._system
        coasted = start.positions + seconds * start.velocities

        def imbalance(at: Floats) -> Floats:
            inertia = system.mass @ (at - coasted).ravel()
            inertia = inertia.reshape(-1, 3) / seconds**2
            impulse = system.drag(at, moved=at - start.positions, strains=start.strains)
            drag = impulse / seconds
            return inertia + drag + system.resistance(at) - system.loads(at, end_s)

        def slope(at: Floats) -> sparse.csr_array:
            stiffness = system.stiffness(at)
            damping = system.damping(at, start.strains) / seconds
            return stiffness + damping + system.mass / seconds**2

        guess = system.driven(coasted, end_s)
        found = self._newton.solve(guess, imbalance=imbalance, slope=slope)
        if found is None:
            raise CheckError(
                f"The step to about {end_s:.3g} s did not converge. Take shorter steps."
            )
        return _Variables(
            positions=found,
            velocities=(found - start.positions) / seconds,
            strains=system.strains(found),
        )
