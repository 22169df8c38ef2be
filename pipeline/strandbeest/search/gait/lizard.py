"""Searching for the lizard's gait, and confirming it."""

from dataclasses import asdict, dataclass, replace
from functools import partial

from strandbeest.arguments import checked_types
from strandbeest.errors import Argument, ArgumentError, CheckError
from strandbeest.files.fingerprint import fingerprint
from strandbeest.files.spreadsheet import csv_bytes
from strandbeest.progress import Progress, silent
from strandbeest.results import AnyPath
from strandbeest.robot.formats.writers import mjcf
from strandbeest.robot.lizard import Creature, load_creature
from strandbeest.robot.lizard_anatomy import LEGS
from strandbeest.search.gait.figures import GaitFigures, Motion
from strandbeest.search.gait.filters import LEAST_STRAIGHTNESS, AtLeast, AtMost, Filters
from strandbeest.search.gait.lizard_waves import STEP_S, Lizard
from strandbeest.search.gait.result import Headline, LizardGait
from strandbeest.search.gait.search import Gait, Search
from strandbeest.search.islands import Rounds, resumable
from strandbeest.sim.engines.bullet import has_pybullet
from strandbeest.units import MM_PER_M

_MOST_SPEED_M_S = 50
_LEAST_TURN_RADIUS_M = 0.5
_MOST_TURN_RADIUS_M = 1000

# The filters. The study gives no thresholds, so these are assumed.
_BODY_HEIGHT_SHARE = 0.6
"""Of the lower leg's length."""
_FOOT_LIFT_SHARE = 0.05
"""Of the whole leg's length."""
_CLEARANCE_SHARE = 0.03
"""Of the whole leg's length."""
_LEAST_STRAIGHTNESS_ON_A_CIRCLE = 20
_LEAST_DUTY = 0.35
_MOST_SLIP_SHARE = 0.15

_SPREAD = 0.06
"""Of the first gaits tried, as a share of each parameter's span."""
_SPREAD_IF_FASTEST = 0.12

_MOST_CONFIRMED = 14
"""How many gaits are checked before the search gives up."""
_RUNS_SET_ASIDE = 2 * _MOST_CONFIRMED + 1
"""Of the budget, for confirming gaits and measuring the chosen one."""
FINE_STEP_S = 0.002
PYBULLET_STEP_S = 0.001
STEADY_M = 1e-3
"""A steady gait's stability error is under this, for the default creature."""
_KEPT_IN_PYBULLET = 0.8
"""The share of its speed that a straight, steady gait must keep there."""


@dataclass(frozen=True, kw_only=True)
class Confirmed:
    """A gait, with its figures from the runs that confirmed it."""

    gait: Gait
    at_fine_step: GaitFigures
    in_pybullet: Headline | None


@checked_types
def lizard_gait(
    out: AnyPath | None = "lizard",
    creature: AnyPath | None = None,
    *,
    budget: int = 5000,
    speed_m_s: float = 1.0,
    fastest: bool = False,
    turn_radius_m: float | None = None,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> LizardGait:
    """Search for a lizard's steadiest gait, and confirm it at a finer step and in PyBullet.

    Args:
        out: The folder for its model, controls and pictures. With None nothing is written.
        creature: A TOML file of its sizes and masses. By default they are the study's.
        budget: The most runs to try.
        speed_m_s: The least speed that it must reach, above 0 and at most 50.
        fastest: Whether to rank by speed instead.
        turn_radius_m: The radius of a circle to follow, from 0.5 to 1000; negative turns right.
            By default it goes straight.
        seed: The same seed gives the same result.
        jobs: How many workers. By default, one for each core.
        scheduler: The address of a Dask cluster to run on.
        progress: Told the stage and the share of it that is done.

    Returns:
        The gait, with its figures in each engine. Without PyBullet, `in_pybullet` is None.

    Raises:
        InputError: An argument is out of range, the creature's file is not valid, no gait passes
            the filters, or a file is in the way.
        CheckError: Gaits passed the filters, but none could be confirmed.
    """
    lizard = Lizard(load_creature(creature), steers=turn_radius_m is not None)
    _check_goals(speed_m_s=speed_m_s, turn_radius_m=turn_radius_m)
    search = Search(
        mover=lizard,
        filters=_filters(
            lizard.creature,
            speed_m_s=speed_m_s,
            fastest=fastest,
            turns=lizard.steers,
        ),
        spread=_SPREAD_IF_FASTEST if fastest else _SPREAD,
        fastest=fastest,
        turn_radius_m=turn_radius_m,
    )
    wanted = fingerprint(repr([search, budget, seed]))
    with (
        LizardGait.claimed(out, design=None) as folder,
        resumable(folder, wanted, jobs, scheduler) as rounds,
    ):
        found = _searched(search, lizard, rounds, budget=budget, seed=seed, progress=progress)
        found = replace(found, fingerprint=wanted)
        found.write_into(folder)
    return found


def _check_goals(*, speed_m_s: float, turn_radius_m: float | None) -> None:
    if not 0 < speed_m_s <= _MOST_SPEED_M_S:
        reason = f"should be above 0 and at most {_MOST_SPEED_M_S} m/s."
        raise ArgumentError.of("speed_m_s", speed_m_s, reason)
    if turn_radius_m is None:
        return
    if not _LEAST_TURN_RADIUS_M <= abs(turn_radius_m) <= _MOST_TURN_RADIUS_M:
        allowed = f"{_LEAST_TURN_RADIUS_M} to {_MOST_TURN_RADIUS_M} m"
        reason = f"should be {allowed}, and negative to turn right."
        raise ArgumentError.of("turn_radius_m", turn_radius_m, reason)


def _filters(creature: Creature, *, speed_m_s: float, fastest: bool, turns: bool) -> Filters:
    straightness = _LEAST_STRAIGHTNESS_ON_A_CIRCLE if turns else LEAST_STRAIGHTNESS
    filters = Filters(
        speed_m_s=AtLeast(speed_m_s),
        lowest_body_m=AtLeast(_BODY_HEIGHT_SHARE * creature.lower_leg.length),
        straightness=AtLeast(straightness),
        foot_lift_m=AtLeast(_FOOT_LIFT_SHARE * creature.size),
        clearance_m=AtLeast(_CLEARANCE_SHARE * creature.size),
    )
    if fastest:
        return filters
    return replace(
        filters,
        duty=AtLeast(_LEAST_DUTY),
        slip_share=AtMost(_MOST_SLIP_SHARE),
        flight_share=AtMost(0),
    )


def _searched(
    search: Search, lizard: Lizard, rounds: Rounds, *, budget: int, seed: int, progress: Progress
) -> LizardGait:
    ranking = search.ranked(
        rounds, budget=budget, set_aside=_RUNS_SET_ASIDE, seed=seed, progress=progress
    )
    stage = "Confirming at a finer step"
    if has_pybullet():
        stage += " and in PyBullet"
    progress(stage, 0)
    confirmed = _first_confirmed(search, lizard, search.candidates(ranking, _MOST_CONFIRMED))
    motion = lizard.move(confirmed.gait)
    found = measured_result(search, confirmed, motion, runs=ranking.runs)
    return replace(found, files=_files(lizard, confirmed.gait, motion, found, progress))


def _first_confirmed(search: Search, lizard: Lizard, gaits: list[Gait]) -> Confirmed:
    """The first that is no artefact of one step or engine."""
    fault = None
    for gait in gaits:
        usual = search.figures(lizard.move(gait, step_s=STEP_S))
        fine = search.figures(lizard.move(gait, step_s=FINE_STEP_S))
        fault = _fault_in_mujoco(search, lizard.creature, usual=usual, fine=fine)
        if fault:
            continue
        if not has_pybullet():
            return Confirmed(gait=gait, at_fine_step=fine, in_pybullet=None)
        other = search.figures(lizard.move(gait, step_s=PYBULLET_STEP_S, engine="pybullet"))
        fault = _fault_in_pybullet(search, in_mujoco=usual, in_pybullet=other)
        if not fault:
            return Confirmed(gait=gait, at_fine_step=fine, in_pybullet=Headline.of(other))
    raise CheckError(
        "Gaits passed the filters, but none could be confirmed. "
        f"Of the last one tried: {fault}. Raise ",
        Argument("budget"),
        ".",
    )


def _fault_in_mujoco(
    search: Search, creature: Creature, *, usual: GaitFigures, fine: GaitFigures
) -> str | None:
    failed = list(search.filters.shortfalls(fine))
    if failed:
        return f"at a 2 ms step it fails the filter on {failed[0]}"
    error_m = max(usual.stability_error_m, fine.stability_error_m)
    steady_m = STEADY_M * creature.size
    if not search.fastest and error_m >= steady_m:
        return f"its stability error is over {steady_m * MM_PER_M:.2g} mm"
    return None


def _fault_in_pybullet(
    search: Search, *, in_mujoco: GaitFigures, in_pybullet: GaitFigures
) -> str | None:
    """Only a straight, steady gait must carry over to PyBullet."""
    if search.fastest or search.turn_radius_m is not None:
        return None
    filters = Filters(
        speed_m_s=AtLeast(_KEPT_IN_PYBULLET * in_mujoco.speed_m_s),
        lowest_body_m=search.filters.lowest_body_m,
        straightness=search.filters.straightness,
    )
    if filters.shortfalls(in_pybullet):
        return "in PyBullet it is too slow, too low or not straight"
    return None


def measured_result(search: Search, confirmed: Confirmed, motion: Motion, runs: int) -> LizardGait:
    """Without its files. Its figures, and whether they pass the filters, come from `motion`."""
    figures = search.figures(motion)
    return LizardGait(
        **asdict(figures),
        filters_passed=not search.filters.shortfalls(figures),
        parameters=confirmed.gait | {"period_s": round(motion.period_s, 6)},
        runs=runs,
        at_2_ms=asdict(confirmed.at_fine_step),
        in_pybullet=confirmed.in_pybullet,
    )


def _files(
    lizard: Lizard, gait: Gait, motion: Motion, found: LizardGait, progress: Progress
) -> dict[str, bytes]:
    from strandbeest.report.animation import animation_gif
    from strandbeest.report.pages import run_page
    from strandbeest.search.gait.footfalls import footfall_png

    rollout = motion.rollout
    robot = rollout.robot
    controls = lizard.controls(gait, STEP_S)
    foot_labels = [leg.label for leg in LEGS]
    drawing_progress = partial(progress, "Drawing the animation")
    rows = {
        "Speed": f"{found.speed_m_s:.3f} m/s",
        "Period": f"{motion.period_s:g} s",
        "Stability error": f"{found.stability_error_m * MM_PER_M:.3f} mm",
    }
    return {
        "lizard.xml": mjcf(robot, STEP_S).encode(),
        "controls.csv": csv_bytes(controls.tolist()),
        "footfalls.png": footfall_png(motion, foot_labels),
        "lizard.gif": animation_gif(rollout, robot, drawing_progress),
        "viewer.html": run_page("Lizard", rollout, robot, rows),
    }
