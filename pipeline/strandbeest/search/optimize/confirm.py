"""Confirming a search's best legs: by the kit's checks, in MuJoCo, and by building them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from strandbeest.arrays import Points
from strandbeest.build.stages import make_build
from strandbeest.design.design import Design
from strandbeest.errors import CheckError, StrandbeestError
from strandbeest.kit.assemble import check_kit, make_kit
from strandbeest.search.islands import Row, spaced
from strandbeest.search.optimize.goals import WALK_FIGURES
from strandbeest.search.optimize.search import Problem, figures_of
from strandbeest.search.optimize.trials import path_figures, with_lengths
from strandbeest.sim.simulate import simulate

_CONFIRMED_EACH_ROUND = 8
_BUILT_EACH_ROUND = 2


@dataclass(frozen=True)
class Confirmed:
    design: Design
    figures: dict[str, float]
    """Its walk is MuJoCo's."""


class Confirmer:
    """It serves a whole search, and remembers which legs it has tried and why they failed."""

    def __init__(self, problem: Problem) -> None:
        self.start = _in_mujoco(problem.design, problem.target)
        self._problem = problem
        self._tried: set[tuple[float, ...]] = set()
        self._rejections: Counter[str] = Counter()

    @property
    def commonest_rejection(self) -> str:
        cause, _ = self._rejections.most_common(1)[0]
        return cause

    def best_of(self, passing: list[Row]) -> Confirmed | None:
        """The first of this round's candidates to pass every check, if any does."""
        builds = 0
        for design in self._candidates(passing):
            try:
                kit = make_kit(design)
                check_kit(kit)
                figures = self._checked_figures(design)
                if builds == _BUILT_EACH_ROUND:
                    return None
                builds += 1
                build = make_build(kit, one_of_many=True)
                if not build.passed:
                    raise CheckError(build.smoke.failures[0])
                if build.design and build.design != design:  # it ships with another side offset
                    design = build.design
                    figures = self._checked_figures(design)
                return Confirmed(design=design, figures=figures)
            except StrandbeestError as error:
                self._rejections[_cause_of(error)] += 1
        return None

    def _candidates(self, passing: list[Row]) -> Iterator[Design]:
        problem = self._problem
        evenly = [1.0] * len(problem.goals.objectives)
        fresh = [row for row in passing if tuple(row["point"]) not in self._tried]
        fresh.sort(key=lambda row: problem.goals.cost(figures_of(row), problem.walked, evenly))
        for row in spaced(fresh, _CONFIRMED_EACH_ROUND):
            self._tried.add(tuple(row["point"]))
            yield with_lengths(problem.design, problem.lengths_of(row))

    def _checked_figures(self, design: Design) -> dict[str, float]:
        figures = _in_mujoco(design, self._problem.target)
        broken = self._problem.goals.broken(figures, self.start)
        if broken:
            raise CheckError(f"MuJoCo does not confirm {broken[0].text}")
        return figures


def _in_mujoco(design: Design, target: Points | None) -> dict[str, float]:
    walked = simulate(design).figures
    if not walked.upright or walked.cost_of_transport is None:
        raise CheckError("It falls over or stands still in MuJoCo")
    walk_figures = {name: getattr(walked, name) for name in WALK_FIGURES}
    return path_figures(design, design.turn, target) | walk_figures


def _cause_of(error: StrandbeestError) -> str:
    """The message up to its first colon. The details after that differ from leg to leg."""
    cause, _, _ = str(error).partition(":")
    return cause
