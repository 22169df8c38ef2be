"""The walker's gaits: its crank phases, side offset and speed."""

from dataclasses import asdict, dataclass, replace

import numpy as np

from strandbeest.arguments import checked_types
from strandbeest.design.design import Design
from strandbeest.design.load import change_design
from strandbeest.design.write import identity
from strandbeest.errors import (
    Argument,
    InputError,
    StrandbeestError,
)
from strandbeest.files.fingerprint import fingerprint
from strandbeest.kit.assemble import check_kit, make_kit
from strandbeest.progress import Progress, silent
from strandbeest.report.run_files import viewer_html
from strandbeest.results import AnyPath
from strandbeest.search.gait.filters import CYCLES, Filters, gait_figures
from strandbeest.search.gait.result import Headline, WalkerGait
from strandbeest.search.gait.search import Gait, NoGaitError, Search
from strandbeest.search.islands import Rounds, resumable, spaced
from strandbeest.sim.measure import is_upright
from strandbeest.sim.rollout import Rollout
from strandbeest.sim.run import run
from strandbeest.sim.simulate import crank_speeds, simulate, start_engine
from strandbeest.sim.terrain.grid import Terrain

_MOST_CONFIRMED = 6


@dataclass(frozen=True)
class Walker:
    design: Design
    terrain: Terrain | None

    @property
    def parameters(self) -> dict[str, tuple[float, float, float]]:
        """The first pin's phase stays, since turning every pin alike changes nothing."""
        design, rpm, free = self.design, self.design.rpm, self.design.motor.free_rpm
        angles = {
            f"pin_{pin + 1}_phase_deg": phase
            for pin, phase in enumerate(design.pin_phases_deg)
            if pin
        }
        angles["side_offset_deg"] = design.side_offset_deg
        return {"rpm": (min(rpm, 0.2 * free), rpm, max(rpm, 0.9 * free))} | {
            n: (a - 90, a, a + 90) for n, a in angles.items()
        }

    def with_gait(self, gait: Gait) -> Design:
        rpm, *phases, offset = (round(value, 1) for value in gait.values())
        drive = {
            "rpm": rpm,
            "pin_phases_deg": [self.design.pin_phases_deg[0], *phases],
            "side_offset_deg": offset,
        }
        return change_design(self.design, {f"drive.{key}": value for key, value in drive.items()})

    def move(self, gait: Gait, engine: str = "reduced") -> tuple[Rollout, float]:
        design = self.with_gait(gait)
        speeds, period = crank_speeds(design, None), 60 / design.rpm
        with start_engine(engine, design, self.terrain) as started:
            rollout = run(started, lambda _: speeds, CYCLES * period + 0.01, control_s=1)
        within = f"Within the {CYCLES} crank turns that a gait is judged on, the walker"
        if rollout.left_map:
            raise InputError(f"{within} leaves the map: raise ", Argument("size_mm"), ".")
        if not is_upright(rollout):
            raise InputError(f"{within} falls over.")
        return rollout, period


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
        InputError: An argument is out of range, the design's own gait fails, or a file is in the way.
    """
    options = [budget, fastest, seed, terrain and terrain.digest]
    wanted = fingerprint(identity(design), repr(options))
    with (
        WalkerGait.claimed(out, design) as folder,
        resumable(folder, wanted, jobs, scheduler) as rounds,
    ):
        found = _searched(Walker(design, terrain), rounds, budget, fastest, seed, progress)
        found = replace(found, fingerprint=wanted)
        found.write_into(folder)
    return found


def _searched(
    walker: Walker, rounds: Rounds, budget: int, fastest: bool, seed: int, progress: Progress
) -> WalkerGait:
    progress("Measuring the design's own gait", 0)
    own = {name: start for name, (_, start, _) in walker.parameters.items()}
    start = gait_figures(*walker.move(own, "mujoco"))
    filters = Filters(
        start["speed_m_s"], 0.8 * start["lowest_body_m"], min(5, start["straightness"])
    )
    search = Search(walker, filters, 0.08, fastest)
    try:
        ranked, _ = search.ranked(rounds, budget, seed, progress, 2)
    except NoGaitError:
        ranked = []

    progress("Confirming in MuJoCo", 0)
    gaits = [search.gait(np.array(row["point"])) for row in spaced(ranked, _MOST_CONFIRMED)]
    gait, figures = _confirmed(search, walker, gaits, start) or (own, start)
    best = walker.design if gait == own else walker.with_gait(gait)
    return WalkerGait(
        **asdict(Headline.of(figures)),
        filters_passed=not filters.shortfalls(figures),
        parameters={name: round(value, 1) for name, value in gait.items()},
        improved=gait != own,
        start=Headline.of(start),
        design=best,
        files={"viewer.html": viewer_html(simulate(best, terrain=walker.terrain), best, progress)},
    )


def _confirmed(
    search: Search, walker: Walker, gaits: list[Gait], start: dict[str, float]
) -> tuple[Gait, dict[str, float]] | None:
    """The first that assembles, passes the filters in MuJoCo, and is no worse than the start over 10 s."""
    distance = simulate(walker.design, terrain=walker.terrain).figures.distance_m
    for gait in gaits:
        try:
            check_kit(make_kit(design := walker.with_gait(gait)))
            figures, walked = (
                search.figures(walker.move(gait, "mujoco")),
                simulate(design, terrain=walker.terrain).figures,
            )
        except StrandbeestError:
            continue
        is_steady = search.fastest or figures["stability_error_m"] <= start["stability_error_m"]
        if (
            is_steady
            and not search.filters.shortfalls(figures)
            and walked.upright
            and walked.distance_m >= distance
        ):
            return gait, figures
    return None
