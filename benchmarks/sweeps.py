"""The reduced engine beside MuJoCo, and sweeps beside MuJoCo and pylinkage.

One core, with the compiled code cached.
"""

import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pylinkage
from strandbeest import (
    Between,
    Design,
    StrandbeestError,
    load_design,
    make_kit,
    sample,
    simulate,
    sweep,
    tolerance,
)
from strandbeest.kit.assemble import require_possible
from strandbeest.linkage.files import BUILT_IN
from strandbeest.robot.walker.walker import outline_robot
from strandbeest.sim.engines.mujoco.model import mujoco_model
from strandbeest.sim.model import with_friction_of_its_walk

from benchmarks.engines import bare_mujoco_s
from benchmarks.timing import strandbeest, table

JANSEN = load_design()
RANGES = {f"lengths.{name}": Between(0.98 * mm, 1.02 * mm) for name, mm in JANSEN.lengths.items()}
VARY = [
    word
    for key, each in RANGES.items()
    for word in ("--vary", f"{key}={each.low:.3f}:{each.high:.3f}")
]


def random_designs(count: int, seed: int) -> Iterator[Design]:
    """Those that can exist, of each linkage in turn, from ranges that users would try."""
    random = np.random.default_rng(seed)
    while count:
        linkage = list(BUILT_IN)[count % len(BUILT_IN)]
        lengths = load_design(None, {"linkage": linkage}).lengths
        changes = {
            f"lengths.{name}": mm * random.uniform(0.99, 1.01) for name, mm in lengths.items()
        }
        changes |= {
            "linkage": linkage,
            "scale": random.uniform(1, 1.6),
            "legs": int(random.choice([8, 8, 12, 16])),
            "drive.rpm": random.uniform(35, 60),
            "load.payload_g": random.uniform(0, 300),
            "friction.ground": random.uniform(0.25, 0.8),
            "joints.default.clearance": str(random.choice(["close", "close", "normal"])),
        }
        try:
            design = load_design(None, changes)
            require_possible(make_kit(design))
        except StrandbeestError:
            continue
        count -= 1
        yield design


def accuracy() -> None:
    errors: dict[str, list[float]] = {}
    for design in random_designs(32, seed=2027):
        seconds = 4 * 60 / design.rpm
        full, reduced = (simulate(design, each, seconds).figures for each in ("mujoco", "reduced"))
        errors.setdefault("falls in one engine only", []).append(
            float(full.upright != reduced.upright)
        )
        if not (full.upright and reduced.upright):
            continue
        rpm = (design.rpm, design.rpm / 2)
        turns = [
            simulate(design, engine, seconds, rpm=rpm).figures.yaw_deg
            for engine in ("mujoco", "reduced")
        ]
        for name, error in {
            "distance, 4%": (reduced.distance_m / full.distance_m - 1) / 0.04,
            "bob, 30% or 0.3 mm": (reduced.bob_mm - full.bob_mm) / max(0.3, 0.3 * full.bob_mm),
            "mean torque, 10%": (reduced.mean_torque_nm / full.mean_torque_nm - 1) / 0.1,
            "energy, 10%": (reduced.energy_j_per_m / full.energy_j_per_m - 1) / 0.1,
            "turning, 5%": (turns[1] / turns[0] - 1) / 0.05,
        }.items():
            errors.setdefault(name, []).append(abs(error))
    table(
        ["Figure and allowance", "Within it", "Median, as a share of it", "Worst"],
        (
            [
                name,
                f"{sum(e < 1 for e in each)} of {len(each)}",
                float(np.median(each)),
                float(max(each)),
            ]
            for name, each in errors.items()
        ),
    )


def stepping() -> None:
    rows = []
    for changes in (
        {},
        {"linkage": "klann"},
        {"linkage": "trotbot"},
        {"linkage": "strider"},
        {"legs": 16},
    ):
        design = load_design(None, changes)
        robot = with_friction_of_its_walk(outline_robot(make_kit(design)), design)
        model = mujoco_model(robot).compile()
        plain = min(bare_mujoco_s(model, 10) for _ in range(2))
        loose = simulate(design).figures.stepping_cpu_s
        ours = min(simulate(design, "reduced").figures.stepping_cpu_s for _ in range(3))
        rows.append([design.linkage.title, design.legs, plain, loose, ours, plain / ours])
    heading = ["Linkage", "Legs", "Plain MuJoCo, s", "With loose pins, s", "Reduced, s"]
    table([*heading, "Plain over reduced"], rows)


def walks() -> None:
    peer = bare_mujoco_s(mujoco_model(outline_robot(make_kit(JANSEN))).compile(), 10)
    with tempfile.TemporaryDirectory() as folder:
        options = ["sweep", *VARY, "--samples", 800, "--seed", 11, "--measure", "walk"]
        started = time.process_time()
        status = sweep(sample(RANGES, 800, 11), measure="walk", jobs=1)["status"]
        api, walked = (
            time.process_time() - started,
            np.isin(status, ["ok", "falls", "stalls"]).sum(),
        )
        one, two = (
            strandbeest(*options, "--jobs", jobs, "--out", f"{folder}/{jobs}.csv")
            for jobs in (1, 2)
        )
        with ThreadPoolExecutor(2) as pool:
            apart = list(
                pool.map(
                    lambda n: strandbeest(*options, "--jobs", 1, "--out", f"{folder}/apart{n}.csv"),
                    "ab",
                )
            )
    rows = [
        [name, cpu_s, walked / cpu_s, peer * walked / cpu_s]
        for name, cpu_s in (("CLI", one.cpu_s), ("API", api))
    ]
    table(
        [f"{walked} walks among 800 designs", "CPU s", "Walks a second", "Over MuJoCo's stepping"],
        rows,
    )
    separate_runs_per_s = sum(1 / each.wall_s for each in apart)
    print(f"`--jobs 2` does {1 / two.wall_s / separate_runs_per_s:.0%} of two separate runs.\n")


def pylinkage_jansen() -> pylinkage.Linkage:
    mm, at = JANSEN.lengths, {pin: (p[0].real, p[0].imag) for pin, p in JANSEN.turn.pins.items()}
    parts = {"O": pylinkage.Ground(0, 0), "A": pylinkage.Ground(*at["A"])}
    crank = pylinkage.Crank(parts["O"], mm["m"])
    anchors = parts | {"M": crank.output}
    for pin, rule in JANSEN.linkage.pins.items():
        anchors[pin] = parts[pin] = pylinkage.RRRDyad(
            *map(anchors.get, rule.base), *map(mm.get, rule.distances), *at[pin]
        )
    return pylinkage.Linkage([parts["O"], parts["A"], crank, *list(parts.values())[2:]])


def pylinkage_designs_per_s() -> float:
    linkage, count = pylinkage_jansen(), 5000
    sizes = np.array(linkage.get_constraints()) * np.random.default_rng(0).uniform(
        0.995, 1.005, (count, 1 + 2 * 5)
    )
    ensemble = pylinkage.Ensemble(
        linkage, sizes, np.tile(np.array(linkage.get_coords()), (count, 1, 1))
    )
    ensemble[:2].simulate(360)
    started = time.process_time()
    paths = ensemble.simulate(360)
    assert abs(np.nanmedian(np.ptp(paths[:, :, -1, 0], axis=1)) - 67.9) < 1, (
        "it traced Jansen's path"
    )
    return count / (time.process_time() - started)


def paths() -> None:
    peer, rows = pylinkage_designs_per_s(), []
    grid = [
        word
        for key in "bcjkhm"
        for mm in [JANSEN.lengths[key]]
        for word in ("--vary", f"lengths.{key}={0.98 * mm}:{1.02 * mm}:10")
    ]
    with tempfile.TemporaryDirectory() as folder:
        out = ("--jobs", 1, "--out", f"{folder}/paths.parquet")
        strandbeest("sweep", "--vary", "scale=1,2", *out)
        for name, count, options in (
            ("CLI, grid of 6 keys", 10**6, grid),
            ("CLI, sample of 13 keys", 10**6, [*VARY, "--samples", 10**6]),
            ("CLI, sample of 13 keys", 10**7, [*VARY, "--samples", 10**7]),
        ):
            cost = strandbeest("sweep", *options, *out, repeats=2 if count < 10**7 else 1)
            rows.append(
                [name, f"{count:,}", cost.cpu_s, count / cost.cpu_s / peer, round(cost.peak_mb)]
            )
    sweep(sample(RANGES, 2))
    started = time.process_time()
    sweep(sample(RANGES, 10**6), jobs=1)
    cpu_s = time.process_time() - started
    rows.append(["API, sample of 13 keys", "1,000,000", cpu_s, 10**6 / cpu_s / peer, ""])
    table(
        ["Path sweep", "Designs", "CPU s", f"Over pylinkage's {peer:,.0f} a second", "Peak MB"],
        rows,
    )


def tolerances() -> None:
    linkage = pylinkage_jansen()
    errors = dict.fromkeys(
        linkage.analyze_sensitivity(include_transmission=False, iterations=360).sensitivities, 0.2
    )
    started = time.process_time()
    linkage.analyze_tolerance(errors, iterations=360, n_samples=200, seed=0)
    peer, rows = 200 / (time.process_time() - started), []
    tolerance(JANSEN, 10)
    for count in (100_000, 1_000_000):
        cost, started = strandbeest("tolerance", "--samples", count, repeats=2), time.process_time()
        tolerance(JANSEN, count)
        api = time.process_time() - started
        rows.append([f"{count:,}", cost.cpu_s, round(cost.peak_mb), api, round(count / api / peer)])
    table(
        ["Samples", "CLI, s", "Peak MB", "API, s", f"API over pylinkage's {peer:.0f} a second"],
        rows,
    )


PARTS = (accuracy, stepping, walks, paths, tolerances)
