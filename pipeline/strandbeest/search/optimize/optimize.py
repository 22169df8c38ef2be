"""The search from end to end: screen legs by path, walk the promising, and confirm the best."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from strandbeest.arguments import Numbers, checked_seed, checked_types
from strandbeest.arrays import Points
from strandbeest.design.analyse import foot_path
from strandbeest.design.design import Design
from strandbeest.design.write import identity
from strandbeest.errors import ArgumentError, CheckError, InputError, StrandbeestError
from strandbeest.files.fingerprint import fingerprint
from strandbeest.progress import Progress, silent
from strandbeest.report.run_files import viewer_html
from strandbeest.results import AnyPath
from strandbeest.search.islands import Island, Rounds, Row, resumable
from strandbeest.search.optimize.confirm import Confirmed, Confirmer
from strandbeest.search.optimize.front import front_files
from strandbeest.search.optimize.goals import WALK_FIGURES, Goals, better_all_round, parse_goals
from strandbeest.search.optimize.result import Optimized
from strandbeest.search.optimize.search import Problem, figures_of, run_generations
from strandbeest.search.optimize.trials import screen
from strandbeest.search.sweep.job import OK
from strandbeest.search.sweep.measures.walk import walk
from strandbeest.sim.simulate import simulate

_SCREENING_ISLANDS = 8
_SCREENING_GENERATIONS = 200
_SCREENING_SPREAD = 0.05
"""The size of the first steps, as a share of each length."""
_WALKING_ISLANDS = 4
_WALKING_GENERATIONS = 18
"""In each round."""
_WALKING_SPREAD = 0.01
_ROUNDS = 4
_GIVE_UP_COST = 0.1
"""If no leg passes and the best costs more than this, no further round is tried."""
_UNFAVOURED_WEIGHT = 0.25
"""Of the other objectives, on an island that favours one."""
_FEWEST_POINTS = 3
_MOST_POINTS = 1000
_FURTHEST_POINT_MM = 1e4


@dataclass(frozen=True)
class _Walked:
    """Where the rounds of walking ended."""

    rows: list[Row]
    """The legs that walked."""
    passing: list[Row]
    """Those of them that met every limit."""
    best: Confirmed | None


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
    goals = parse_goals(
        maximize=maximize, minimize=minimize, require=require, fitting=fit_mm is not None
    )
    target = _target(fit_mm)
    wanted = _fingerprint(design, goals, target, checked_seed(seed))
    with (
        Optimized.claimed(out, design) as folder,
        resumable(folder, wanted, jobs, scheduler) as rounds,
    ):
        progress("Measuring the starting design", 0)
        problem = _problem(design, goals, target)
        confirmer = Confirmer(problem)
        screeners = _screen_paths(problem, rounds, seed, progress)
        islands = _walking_islands(screeners)
        walked = _walk_until_confirmed(problem, rounds, islands, confirmer, progress)
        if walked.best:
            chosen = walked.best.design
            files = front_files(problem, walked=walked.rows, passing=walked.passing, best=chosen)
            files["viewer.html"] = viewer_html(simulate(chosen), chosen, progress)
            found = Optimized(
                best=walked.best.figures,
                start=confirmer.start,
                lengths=chosen.file.lengths,
                walked=len(walked.rows),
                design=chosen,
                files=files,
                fingerprint=wanted,
            )
            found.write_into(folder)
            return found
    # These are raised outside the block, so that a search that has ended leaves nothing to resume.
    if walked.passing:
        raise CheckError(
            "No leg that met the limits could be confirmed. "
            f"Most often: {confirmer.commonest_rejection}."
        )
    raise _why_none_passed(problem, _rows_of(screeners + islands))


def _target(fit_mm: Numbers | None) -> Points | None:
    if fit_mm is None:
        return None
    points = np.asarray(fit_mm, dtype=float)
    are_pairs = points.shape[1:] == (2,)
    are_near = np.all(abs(points) < _FURTHEST_POINT_MM)
    if not (are_pairs and are_near and _FEWEST_POINTS <= len(points) <= _MOST_POINTS):
        reason = f"needs {_FEWEST_POINTS} to {_MOST_POINTS} points, each an x and a y in mm."
        raise ArgumentError.of("fit_mm", None, reason)
    return points @ np.array([1, 1j])


def _fingerprint(design: Design, goals: Goals, target: Points | None, seed: int) -> str:
    target_text = "" if target is None else target.tobytes().hex()
    return fingerprint(identity(design), repr([goals, seed]), target_text)


def _problem(design: Design, goals: Goals, target: Points | None) -> Problem:
    """Measure the starting design in both of the ways that trials are measured."""
    lengths = design.linkage.lengths | design.file.lengths
    screened, _ = screen(design, lengths, target)
    walked = walk(design)
    if not screened or walked["status"] != OK:
        raise InputError(
            "The search needs a starting design that walks, well clear of a jam. "
            f"{walked['reason']}"
        )
    walk_figures = {name: walked[name] for name in WALK_FIGURES}
    return Problem(
        design=design,
        goals=goals,
        target=target,
        screened=screened,
        walked=screened | walk_figures,
    )


def _screen_paths(problem: Problem, rounds: Rounds, seed: int, progress: Progress) -> list[Island]:
    islands = [
        Island(
            seed=(seed, number),
            centre=[0] * len(problem.start),
            spread=_SCREENING_SPREAD,
            weights=_leaning(problem.goals, number),
        )
        for number in range(_SCREENING_ISLANDS)
    ]
    estimate = partial(run_generations, problem, walks=False)
    rounds.run(estimate, islands, _SCREENING_GENERATIONS, partial(progress, "Screening paths"))
    return islands


def _leaning(goals: Goals, island_number: int) -> tuple[float, ...]:
    """Every other island weighs the objectives evenly.

    The rest each favour one, to spread the front.
    """
    count = len(goals.objectives)
    if island_number % 2 == 0 or not count:
        return (1.0,) * count
    weights = [_UNFAVOURED_WEIGHT] * count
    favoured = (island_number // 2) % count
    weights[favoured] = 1.0
    return tuple(weights)


def _walking_islands(screeners: list[Island]) -> list[Island]:
    return [
        Island(
            seed=(*screener.seed, 1),
            centre=screener.best["point"],
            spread=_WALKING_SPREAD,
            weights=screener.weights,
        )
        for screener in _promising(screeners)
    ]


def _promising(screeners: list[Island]) -> list[Island]:
    """The best of each leaning come first, since their costs do not compare."""
    ranked = sorted(screeners, key=lambda island: island.best["cost"])
    seen: Counter[tuple[float, ...]] = Counter()
    places_in_leaning = []
    for island in ranked:
        places_in_leaning.append(seen[island.weights])
        seen[island.weights] += 1
    order = np.argsort(places_in_leaning, kind="stable")
    return [ranked[index] for index in order[:_WALKING_ISLANDS]]


def _walk_until_confirmed(
    problem: Problem,
    rounds: Rounds,
    islands: list[Island],
    confirmer: Confirmer,
    progress: Progress,
) -> _Walked:
    walk_legs = partial(run_generations, problem, walks=True)
    best = None
    for number in range(1, _ROUNDS + 1):
        stage = partial(progress, f"Walking the best, round {number}")
        rounds.run(walk_legs, islands, _WALKING_GENERATIONS, stage)
        rows = [row for row in _rows_of(islands) if row["status"] == OK]
        passing = [row for row in rows if not problem.goals.broken(figures_of(row), problem.walked)]
        if number == 1:
            continue
        progress(f"Confirming in MuJoCo and building, round {number}", 0)
        best = confirmer.best_of(passing)
        if best:
            break
        least_cost = min(island.best["cost"] for island in islands)
        if not passing and least_cost > _GIVE_UP_COST:
            break
    return _Walked(rows=rows, passing=passing, best=best)


def _rows_of(islands: list[Island]) -> list[Row]:
    rows = []
    for island in islands:
        rows += island.rows
    return rows


def _why_none_passed(problem: Problem, rows: list[Row]) -> StrandbeestError:
    """Names the limit that rejects the greatest share of the legs that it could judge."""
    shares = {}
    counts = {}
    for limit in problem.goals.limits:
        judged = [row for row in rows if row[limit.figure] is not None]
        if not judged:
            continue
        is_rejected = [limit.shortfall(row, problem.walked) > 0 for row in judged]
        shares[limit.text] = np.mean(is_rejected)
        counts[limit.text] = len(judged)
    if not shares:
        return CheckError(
            "None of the legs tried could be built and walked. Start from another design."
        )
    worst = max(shares, key=lambda text: (shares[text], counts[text]))
    return InputError(
        f"No leg met every limit. {worst} rejects the most: "
        f"{shares[worst]:.0%} of the {counts[worst]:,} legs measured. Loosen it."
    )
