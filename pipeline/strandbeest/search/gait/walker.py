"""The walker's gaits: its crank phases, side offset and speed."""

from dataclasses import asdict, dataclass, replace

from strandbeest.arguments import checked_types
from strandbeest.design.design import Design
from strandbeest.design.load import change_design
from strandbeest.design.write import identity
from strandbeest.errors import Argument, InputError, StrandbeestError
from strandbeest.files.fingerprint import fingerprint
from strandbeest.kit.assemble import make_kit
from strandbeest.progress import Progress, silent
from strandbeest.report.run_files import viewer_html
from strandbeest.results import AnyPath
from strandbeest.robot.walker.walker import outline_robot
from strandbeest.search.gait.figures import CYCLES, GaitFigures, Motion, gait_figures
from strandbeest.search.gait.filters import LEAST_STRAIGHTNESS, AtLeast, Filters
from strandbeest.search.gait.result import Headline, WalkerGait
from strandbeest.search.gait.search import Gait, NoGaitError, Parameter, Search, starting_gait
from strandbeest.search.islands import Rounds, resumable
from strandbeest.sim.engines.choose import engine_named
from strandbeest.sim.measure import is_upright, stall_note
from strandbeest.sim.model import Model, crank_speeds
from strandbeest.sim.run import run_at
from strandbeest.sim.simulate import simulate
from strandbeest.sim.terrain.grid import Terrain
from strandbeest.units import S_PER_MINUTE

_MOST_CONFIRMED = 6
"""How many gaits are tried in MuJoCo before the design's own is kept."""
_RUNS_SET_ASIDE = 2
"""Of the budget, for the runs in MuJoCo."""
_SPREAD = 0.08
"""Of the first gaits tried, as a share of each parameter's span."""
_SLOWEST_SHARE = 0.2
"""Of the motor's free speed: the slowest that is tried, unless the design is slower."""
_FASTEST_SHARE = 0.9
"""Of the motor's free speed: the fastest that is tried, unless the design is faster."""
_REACH_DEG = 90
"""How far a phase or the side offset may move from the design's, either way."""
_KEPT_HEIGHT_SHARE = 0.8
"""The body must stay above this share of its least height in the design's own gait."""
_OVERRUN_S = 0.01
"""A run goes on this much longer, so that its samples cover the whole of the last cycle."""


@dataclass(frozen=True)
class Walker:
    design: Design
    terrain: Terrain | None

    @property
    def parameters(self) -> dict[str, Parameter]:
        design = self.design
        free_rpm = design.free_rpm
        rpm = Parameter(
            lowest=min(design.rpm, _SLOWEST_SHARE * free_rpm),
            start=design.rpm,
            highest=max(design.rpm, _FASTEST_SHARE * free_rpm),
        )
        parameters = {"rpm": rpm}
        for name, phase in self._free_phases_deg.items():
            parameters[name] = Parameter.around(phase, reach=_REACH_DEG)
        parameters["side_offset_deg"] = Parameter.around(design.side_offset_deg, reach=_REACH_DEG)
        return parameters

    @property
    def _free_phases_deg(self) -> dict[str, float]:
        """The first pin's phase stays, since turning every pin alike changes nothing."""
        later_pins = enumerate(self.design.pin_phases_deg[1:], start=2)
        return {f"pin_{number}_phase_deg": phase for number, phase in later_pins}

    def with_gait(self, gait: Gait) -> Design:
        written = _as_written(gait)
        first_phase = self.design.pin_phases_deg[0]
        later_phases = [written[name] for name in self._free_phases_deg]
        changes = {
            "drive.rpm": written["rpm"],
            "drive.pin_phases_deg": [first_phase, *later_phases],
            "drive.side_offset_deg": written["side_offset_deg"],
        }
        return change_design(self.design, changes)

    def move(self, gait: Gait, in_mujoco: bool = False) -> Motion:
        """A trial in the reduced engine leaves the kit's checks to the run that confirms it."""
        design = self.with_gait(gait)
        speeds = crank_speeds(design)
        period_s = S_PER_MINUTE / design.rpm
        seconds = CYCLES * period_s + _OVERRUN_S
        if in_mujoco:
            engine = Model.of(design, "mujoco").start(self.terrain)
        else:
            engine = engine_named("reduced")(outline_robot(make_kit(design)), self.terrain)
        rollout = run_at(engine, speeds, seconds)
        within = f"Within the {CYCLES} crank turns that a gait is judged on, the walker"
        if rollout.left_map:
            raise InputError(f"{within} leaves the map: raise ", Argument("size_mm"), ".")
        if not is_upright(rollout):
            raise InputError(f"{within} falls over.")
        stalled = stall_note(rollout, speeds)
        if stalled:
            raise InputError(stalled)
        return Motion(rollout, period_s)


def _as_written(gait: Gait) -> Gait:
    """To a tenth of an rpm or a degree, as it goes into the design."""
    return {name: round(value, 1) for name, value in gait.items()}


@dataclass(frozen=True)
class _Measured:
    """A gait, with its figures in MuJoCo."""

    gait: Gait
    figures: GaitFigures


@checked_types
def walker_gait(
    design: Design,
    out: AnyPath | None = "gait",
    *,
    terrain: Terrain | None = None,
    budget: int = 300,
    fastest: bool = False,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> WalkerGait:
    """Search the crank's phases, the sides' offset and the speed for the steadiest gait.

    Args:
        design: The walker, whose own gait is the one to beat.
        out: The folder for `best.toml` and a viewer. With None nothing is written.
        terrain: The ground. By default it is flat.
        budget: The most runs to try.
        fastest: Whether to rank by speed instead.
        seed: The same seed gives the same result.
        jobs: How many workers. By default, one for each core.
        scheduler: The address of a Dask cluster to run on.
        progress: Told the stage and the share of it that is done.

    Returns:
        A gait that in MuJoCo goes at least as far as the design's own, or else the design's own.

    Raises:
        InputError: An argument is out of range, the design's own gait fails, or a file is in
            the way.
    """
    options = [budget, fastest, seed, terrain and terrain.digest]
    wanted = fingerprint(identity(design), repr(options))
    with (
        WalkerGait.claimed(out, design) as folder,
        resumable(folder, wanted, jobs, scheduler) as rounds,
    ):
        found = _searched(
            Walker(design, terrain),
            rounds,
            budget=budget,
            fastest=fastest,
            seed=seed,
            progress=progress,
        )
        found = replace(found, fingerprint=wanted)
        found.write_into(folder)
    return found


def _searched(
    walker: Walker, rounds: Rounds, *, budget: int, fastest: bool, seed: int, progress: Progress
) -> WalkerGait:
    progress("Measuring the design's own gait", 0)
    own_gait = starting_gait(walker)
    own_motion = walker.move(own_gait, in_mujoco=True)
    own = _Measured(own_gait, gait_figures(own_motion))
    filters = _filters(own.figures)
    search = Search(mover=walker, filters=filters, spread=_SPREAD, fastest=fastest)
    try:
        ranking = search.ranked(
            rounds, budget=budget, set_aside=_RUNS_SET_ASIDE, seed=seed, progress=progress
        )
        candidates = search.candidates(ranking, _MOST_CONFIRMED)
    except NoGaitError:
        candidates = []

    progress("Confirming in MuJoCo", 0)
    best = _confirmed(search, walker, candidates, own.figures) or own
    improved = best.gait != own.gait
    design = walker.with_gait(best.gait) if improved else walker.design
    walk = simulate(design, terrain=walker.terrain)
    return WalkerGait(
        **asdict(Headline.of(best.figures)),
        filters_passed=not filters.shortfalls(best.figures),
        parameters=_as_written(best.gait),
        improved=improved,
        start=Headline.of(own.figures),
        notes=walk.figures.notes,
        design=design,
        files={"viewer.html": viewer_html(walk, design, progress)},
    )


def _filters(own: GaitFigures) -> Filters:
    """Set from the design's own gait."""
    return Filters(
        speed_m_s=AtLeast(own.speed_m_s),
        lowest_body_m=AtLeast(_KEPT_HEIGHT_SHARE * own.lowest_body_m),
        straightness=AtLeast(min(LEAST_STRAIGHTNESS, own.straightness)),
    )


def _confirmed(
    search: Search, walker: Walker, gaits: list[Gait], own: GaitFigures
) -> _Measured | None:
    """The first that assembles, passes the filters in MuJoCo, and is no worse over 10 s."""
    own_walk = simulate(walker.design, terrain=walker.terrain).figures
    for gait in gaits:
        try:
            design = walker.with_gait(gait)
            figures = search.figures(walker.move(gait, in_mujoco=True))
            walk = simulate(design, terrain=walker.terrain).figures
        except StrandbeestError:
            continue
        is_steady_enough = search.fastest or figures.stability_error_m <= own.stability_error_m
        passes_filters = not search.filters.shortfalls(figures)
        walks_as_far = walk.upright and walk.distance_m >= own_walk.distance_m
        if is_steady_enough and passes_filters and walks_as_far:
            return _Measured(gait, figures)
    return None
