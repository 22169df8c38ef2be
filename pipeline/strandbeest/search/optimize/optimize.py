"""The search from end to end: screen by path, walk the promising, and confirm the best in MuJoCo and by building it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial

import numpy as np

from strandbeest.arguments import Numbers, checked_types
from strandbeest.arrays import Points
from strandbeest.build.stages import make_build
from strandbeest.design.analyse import foot_path
from strandbeest.design.design import Design
from strandbeest.design.write import identity
from strandbeest.errors import (
    ArgumentError,
    CheckError,
    InputError,
    StrandbeestError,
)
from strandbeest.files.fingerprint import fingerprint
from strandbeest.kit.assemble import check_kit, make_kit
from strandbeest.progress import Progress, silent
from strandbeest.report.run_files import viewer_html
from strandbeest.results import AnyPath
from strandbeest.search.islands import Island, Row, checked_seed, resumable, spaced
from strandbeest.search.optimize.front import front_files
from strandbeest.search.optimize.goals import WALK_FIGURES, better_all_round, parse_goals
from strandbeest.search.optimize.result import Optimized
from strandbeest.search.optimize.search import Problem, run_generations
from strandbeest.search.optimize.trials import path_figures, screen, with_lengths
from strandbeest.search.sweep.job import OK
from strandbeest.search.sweep.measures.walk import walk
from strandbeest.sim.simulate import simulate

_SCREENING_ISLANDS, _SCREENING_GENERATIONS = 8, 200
_WALKING_ISLANDS, _WALKING_GENERATIONS = 4, 18
_ROUNDS = 4
_CONFIRMED_EACH_ROUND, _BUILT_EACH_ROUND = 8, 2
_MOST_POINTS = 1000


@checked_types
def optimize(
    design: Design,
    out: AnyPath | None = "optimized",
    *,
    maximize: Sequence[str] = (),
    minimize: Sequence[str] = (),
    require: Sequence[str] = (),
    fit_mm: Numbers | None = None,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Optimized:
    """Search the linkage's lengths for a better leg that still builds.

    With no goals, it looks for a leg that is better all round.

    Args:
        design: The walker to start from.
        out: The folder for `best.toml` and the trade-offs. With None nothing is written.
        maximize: The names of figures to raise.
        minimize: The names of figures to lower.
        require: Limits such as `"bob_mm<=0.4"`, or `"bob_mm<=0.5x"` for half the start's.
        fit_mm: A foot path to follow, as (point, 2).
        seed: The same seed gives the same result.
        jobs: How many workers. By default, one for each core.
        scheduler: The address of a Dask cluster to run on.
        progress: Told the stage and the share of it that is done.

    Returns:
        The best design, and its figures beside the start's.

    Raises:
        InputError: A goal is wrong, no leg meets the limits, or a file is in the way.
        CheckError: Legs met the limits, but none could be confirmed.
    """
    if not (maximize or minimize or require or fit_mm is not None):
        require = better_all_round(foot_path(design))
    goals, target = parse_goals(maximize, minimize, require, fit_mm is not None), _target(fit_mm)
    wanted = fingerprint(
        identity(design),
        repr([goals, checked_seed(seed)]),
        "" if target is None else target.tobytes().hex(),
    )
    with (
        Optimized.claimed(out, design) as folder,
        resumable(folder, wanted, jobs, scheduler) as rounds,
    ):
        progress("Measuring the starting design", 0)
        screened, _ = screen(design, design.linkage.lengths | design.file.lengths, target)
        walked = walk(design)
        if not screened or walked["status"] != OK:
            raise InputError(
                f"The search needs a starting design that walks, well clear of a jam. {walked['reason']}"
            )
        problem = Problem(
            design,
            goals,
            target,
            screened,
            screened | {name: walked[name] for name in WALK_FIGURES},
        )
        start = _in_mujoco(design, target)
        tried, rejections = set[tuple[float, ...]](), Counter[str]()
        screeners = [
            Island((seed, n), [0] * len(problem.start), 0.05, weights=w)
            for n, w in enumerate(_leanings(problem))
        ]
        rounds.run(
            partial(run_generations, problem, False),
            screeners,
            _SCREENING_GENERATIONS,
            partial(progress, "Screening paths"),
        )
        islands = [
            Island((*each.seed, 1), each.best["point"], 0.01, weights=each.weights)
            for each in _promising(screeners)
        ]
        for number in range(1, _ROUNDS + 1):
            stage = partial(progress, f"Walking the best, round {number}")
            rounds.run(
                partial(run_generations, problem, True), islands, _WALKING_GENERATIONS, stage
            )
            rows = [row for island in islands for row in island.rows if row["status"] == OK]
            passing = [row for row in rows if not goals.broken(_measured(row), problem.walked)]
            if number == 1:
                continue
            progress(f"Confirming in MuJoCo and building, round {number}", 0)
            if best := _confirmed(problem, start, _candidates(problem, passing, tried), rejections):
                chosen, figures = best
                files = front_files(problem, rows, passing, chosen)
                files["viewer.html"] = viewer_html(simulate(chosen), chosen, progress)
                found = Optimized(
                    best=figures,
                    start=start,
                    lengths=chosen.file.lengths,
                    walked=len(rows),
                    design=chosen,
                    files=files,
                    fingerprint=wanted,
                )
                found.write_into(folder)
                return found
            if not passing and min(island.best["cost"] for island in islands) > 0.1:
                break
    raise _why_none(
        problem, [row for island in screeners + islands for row in island.rows], passing, rejections
    )


def _target(fit_mm: Numbers | None) -> Points | None:
    if fit_mm is None:
        return None
    points = np.asarray(fit_mm, dtype=float)
    if (
        points.shape[1:] != (2,)
        or not 3 <= len(points) <= _MOST_POINTS
        or not np.all(abs(points) < 1e4)
    ):
        raise ArgumentError.of(
            "fit_mm", None, f"needs 3 to {_MOST_POINTS} points, each an x and a y in mm."
        )
    return points @ np.array([1, 1j])


def _leanings(problem: Problem) -> Iterator[tuple[float, ...]]:
    """Every other island weighs the objectives evenly. The rest each favour one, to spread the front."""
    count = len(problem.goals.objectives)
    for island in range(_SCREENING_ISLANDS):
        yield tuple(
            0.25 if island % 2 and index != island // 2 % count else 1.0 for index in range(count)
        )


def _promising(screeners: list[Island]) -> list[Island]:
    """The best of each leaning come first, since their costs do not compare."""
    ranked = sorted(screeners, key=lambda island: island.best["cost"])
    places = [
        [other.weights for other in ranked[:index]].count(each.weights)
        for index, each in enumerate(ranked)
    ]
    return [ranked[index] for index in np.argsort(places, kind="stable")[:_WALKING_ISLANDS]]


def _measured(row: Row) -> dict[str, float]:
    return {name: value for name, value in row.items() if isinstance(value, float)}


def _candidates(
    problem: Problem, passing: list[Row], tried: set[tuple[float, ...]]
) -> Iterator[Design]:
    evenly = [1.0] * len(problem.goals.objectives)
    fresh = [row for row in passing if tuple(row["point"]) not in tried]
    fresh.sort(key=lambda row: problem.goals.cost(_measured(row), problem.walked, evenly))
    for row in spaced(fresh, _CONFIRMED_EACH_ROUND):
        tried.add(tuple(row["point"]))
        yield with_lengths(problem.design, problem.lengths(np.array(row["point"])))


def _confirmed(
    problem: Problem,
    start: dict[str, float],
    candidates: Iterator[Design],
    rejections: Counter[str],
) -> tuple[Design, dict[str, float]] | None:
    builds = 0
    for design in candidates:
        try:
            kit = make_kit(design)
            check_kit(kit)
            figures = _in_mujoco(design, problem.target)
            if broken := problem.goals.broken(figures, start):
                raise CheckError(f"MuJoCo does not confirm {broken[0].text}")
            if (builds := builds + 1) > _BUILT_EACH_ROUND:
                return None
            if failures := make_build(kit).smoke.failures:
                raise CheckError(failures[0])
            return design, figures
        except StrandbeestError as error:
            rejections[str(error).split(":")[0]] += 1
    return None


def _in_mujoco(design: Design, target: Points | None) -> dict[str, float]:
    figures = simulate(design).figures
    if not figures.upright or figures.cost_of_transport is None:
        raise CheckError("It falls over or stands still in MuJoCo")
    return path_figures(design, design.turn, target) | {
        name: asdict(figures)[name] for name in WALK_FIGURES
    }


def _why_none(
    problem: Problem, rows: list[Row], passing: list[Row], rejections: Counter[str]
) -> StrandbeestError:
    if passing:
        return CheckError(
            f"No leg that met the limits could be confirmed. Most often: {rejections.most_common(1)[0][0]}."
        )
    shares = {}
    for limit in problem.goals.limits:
        if judged := [
            limit.shortfall(row, problem.walked) > 0
            for row in rows
            if row[limit.figure] is not None
        ]:
            shares[limit.text] = (np.mean(judged), len(judged))
    if not shares:
        return CheckError(
            "None of the legs tried could be built and walked. Start from another design."
        )
    worst = max(shares, key=shares.__getitem__)
    return InputError(
        f"No leg met every limit. {worst} rejects the most: {shares[worst][0]:.0%} of the {shares[worst][1]:,} legs "
        "measured. Loosen it."
    )
