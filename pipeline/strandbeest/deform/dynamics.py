"""Implicit steps of second order, by TR-BDF2. Vibrations too fast for the step die away."""

from scipy import sparse

from strandbeest.arrays import Floats
from strandbeest.deform.newton import Newton
from strandbeest.deform.system import System
from strandbeest.errors import CheckError, InputError

_STAGE = 1 - 0.5**0.5


class Stepper:
    """It remembers the last step's rates and factor, so make a new one if anything else moves the system."""

    def __init__(self, system: System, newton: Newton) -> None:
        self._system, self._newton, self._seconds, self._rates = system, newton, 0.0, list[Floats]()

    def step(
        self, positions: Floats, velocities: Floats, time_s: float, seconds: float
    ) -> list[Floats]:
        """The new positions and velocities."""
        if not 1e-12 <= seconds <= 1e6:
            raise InputError(f"A step of {seconds} s: it should be above 0.")
        if seconds != self._seconds:
            self._newton.forget()
        start, stage_s, self._seconds = (
            [positions, velocities, *self._system.strains(positions)],
            _STAGE * seconds,
            seconds,
        )
        if self._rates:
            leaning = [each + stage_s * rate for each, rate in zip(start, self._rates, strict=True)]
            first_s = 2 * stage_s
        else:  # with no acceleration known yet, the first stage is backward Euler instead
            leaning, first_s = start, stage_s
        first = self._backward_euler(leaning, stage_s, time_s + first_s)
        onward = [
            old + (seconds - stage_s) / first_s * (new - old)
            for old, new in zip(start, first, strict=True)
        ]
        end = self._backward_euler(onward, stage_s, time_s + seconds)
        self._rates = [(new - old) / stage_s for old, new in zip(onward, end, strict=True)]
        return end[:2]

    def _backward_euler(self, start: list[Floats], seconds: float, time_s: float) -> list[Floats]:
        system, (positions, velocities, *strains) = self._system, start
        coasted = positions + seconds * velocities

        def imbalance(at: Floats) -> Floats:
            inertia = (system.mass @ (at - coasted).ravel()).reshape(-1, 3) / seconds**2
            drag = system.drag(at, at - positions, strains) / seconds
            return inertia + drag + system.resistance(at) - system.loads(at, time_s)

        def slope(at: Floats) -> sparse.csr_array:
            return (
                system.stiffness(at)
                + system.damping(at, strains) / seconds
                + system.mass / seconds**2
            )

        found = self._newton.solve(system.driven(coasted, time_s), imbalance, slope)
        if found is None:
            raise CheckError(
                f"The step to about {time_s:.3g} s did not converge. Take shorter steps."
            )
        return [found, (found - positions) / seconds, *system.strains(found)]
