"""The walker's gaits: its crank phases, side offset and speed."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from strandbeest.arguments import checked_types
from strandbeest.design.design import Design
from strandbeest.design.load import change_design
from strandbeest.design.record import design_record
from strandbeest.design.write import identity
from strandbeest.errors import InputError, StrandbeestError
from strandbeest.files.fingerprint import fingerprint
from strandbeest.files.folder import opened
from strandbeest.kit.assemble import check_kit, make_kit
from strandbeest.progress import Progress, silent
from strandbeest.report.run_files import viewer_html
from strandbeest.search.gait.filters import CYCLES, Filters, gait_figures
from strandbeest.search.gait.search import Gait, NoGaitError, Search
from strandbeest.search.islands import resumable, spaced
from strandbeest.sim.figures import is_upright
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
        rollout = run(
            start_engine(engine, design, self.terrain),
            lambda _: speeds,
            CYCLES * period + 0.01,
            control_s=1,
        )
        if rollout.left_map or not is_upright(rollout):
            cause = "leaves the map: raise --size" if rollout.left_map else "falls over"
            raise InputError(
                f"Within the {CYCLES} crank turns that a gait is judged on, the walker {cause}."
            )
        return rollout, period


@checked_types
def walker_gait(
    design: Design,
    out: str | os.PathLike[str] = "gait",
    *,
    terrain: Terrain | None = None,
    budget: int = 300,
    fastest: bool = False,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Write `best.toml`: a gait that in MuJoCo goes at least as far as the design's own, or else the design's own."""
    walker = Walker(design, terrain)
    own = {name: start for name, (_, start, _) in walker.parameters.items()}
    wanted = fingerprint(
        identity(design), repr([budget, fastest, seed, terrain and terrain.digest])
    )
    with (
        opened(Path(out), "gait walker", design.sources) as folder,
        resumable(folder.path, wanted, jobs, scheduler) as rounds,
    ):
        folder.require_free(
            [*design_record(design, folder, "best.toml"), "summary.json", "viewer.html"]
        )
        progress("Measuring the design's own gait", 0)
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
        shown = ("speed_m_s", "stability_error_m", "lowest_body_m", "straightness")
        summary: dict[str, Any] = {name: figures[name] for name in shown} | {
            "filters_passed": not filters.shortfalls(figures)
        }
        summary |= {
            "parameters": {name: round(value, 1) for name, value in gait.items()},
            "improved": gait != own,
        }
        summary["start"] = {name: start[name] for name in shown}
        best = walker.with_gait(gait) if summary["improved"] else design
        files = design_record(best, folder, "best.toml")
        files["summary.json"] = json.dumps(summary, indent=2).encode()
        files["viewer.html"] = viewer_html(simulate(best, terrain=terrain), best, progress)
        folder.replace(files, wanted)
    return summary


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
