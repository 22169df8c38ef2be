"""The engines against each other, and `simulate` against the bare engine."""

import time
from dataclasses import replace

import mujoco
import numpy as np
from scipy.ndimage import uniform_filter1d
from strandbeest import load_design, load_terrain, make_kit, simulate
from strandbeest.cli.parse import parse_changes
from strandbeest.robot.robot import Robot
from strandbeest.robot.walker.walker import outline_robot
from strandbeest.sim.engines.bullet.walker import pybullet
from strandbeest.sim.engines.mujoco.model import mujoco_model
from strandbeest.sim.measure import measure
from strandbeest.sim.model import Model, with_friction_of_its_walk
from strandbeest.sim.run import run

from benchmarks.timing import strandbeest, table

SPEED = 2 * np.pi
# Each run lasts until the sides are back at their starting offset, since turning swings with it.
AGREEMENT = [
    ("", (60, 60), 4),
    ("", (30, 30), 4),
    ("", (60, 30), 4),
    ("", (60, 50), 6),
    ("", (40, -40), 3),
    ("scale=1.5", (45, 45), 4),
    ("scale=1.5", (25, 45), 3),
    ("load.payload_g=300 lengths.m=14", (50, 50), 4),
    ("load.payload_g=300 lengths.m=14", (50, 30), 3),
    ("legs=12", (45, 45), 3),
    ("legs=12", (45, 25), 3),
]
SIMSCAPE_S = {0: 33, 3: 16}


def bare_mujoco_s(model: mujoco.MjModel, seconds: float, speed: float = SPEED) -> float:
    data = mujoco.MjData(model)
    data.ctrl[:] = speed
    started = time.process_time()
    mujoco.mj_step(model, data, round(seconds / model.opt.timestep))
    return time.process_time() - started


def agreement() -> None:
    def row(settings: str, rpm: tuple[int, int], seconds: float) -> list[object]:
        design = load_design(None, parse_changes(settings.split()))
        ours, theirs = (
            simulate(design, engine, seconds, rpm=rpm, pins="tight").figures
            for engine in ("mujoco", "pybullet")
        )
        further_m = theirs.distance_m - ours.distance_m
        gap = f"{further_m * 1000:+.0f} mm, {further_m / ours.distance_m:+.1%}"
        return [
            settings or "default",
            f"{rpm[0]}, {rpm[1]}",
            seconds,
            ours.distance_m,
            gap,
            ours.yaw_deg,
            theirs.yaw_deg,
        ]

    heading = [
        "Design",
        "rpm",
        "s",
        "MuJoCo distance, m",
        "PyBullet's differs by",
        "MuJoCo yaw, °",
        "PyBullet yaw, °",
    ]
    table(heading, (row(*case) for case in AGREEMENT))


def overhead() -> None:
    design, rows = load_design(), []
    for name, seconds in (("mujoco", 10), ("mujoco", 100), ("pybullet", 2)):
        engine = Model.of(design, name, pins="tight").start()
        if name == "mujoco":
            bare = bare_mujoco_s(engine.model, seconds)
        else:
            engine.walker.drive(SPEED, SPEED)
            started = time.process_time()
            for _ in range(round(seconds / engine.step_s)):
                pybullet.stepSimulation(engine.walker.client)
            bare = time.process_time() - started
        engine.close()
        engine, started = Model.of(design, name, pins="tight").start(), time.process_time()
        figures = measure(run(engine, lambda _: (SPEED, SPEED), seconds, control_s=0.25))
        whole = time.process_time() - started
        command = strandbeest("simulate", "--engine", name, "--pins", "tight", "--seconds", seconds)
        rows.append(
            [
                name,
                seconds,
                bare,
                figures.stepping_cpu_s,
                whole,
                whole / bare,
                command.cpu_s,
                round(command.peak_mb),
            ]
        )
    heading = [
        "Engine",
        "Simulated s",
        "Bare stepping",
        "`stepping_cpu_s`",
        "With recording and figures",
        "Ratio",
    ]
    table([*heading, "Whole command", "Peak MB"], rows)


def _some_legs(robot: Robot, legs: int) -> Robot:
    kept = ("frame", "left_", *(f"left{leg + 1}_" for leg in range(legs))) if legs < 8 else ("",)
    named = {
        key: tuple(each for each in getattr(robot, key) if each.name.startswith(kept))
        for key in ("bodies", "joints", "closures")
    }
    feet = tuple(foot for foot in robot.feet if foot.body.startswith(kept))
    return replace(robot, motors=robot.motors[: 1 + (legs == 8)], feet=feet, **named)


def beside_simscape() -> None:
    rows = []
    for legs, free, cylindrical in [
        (1, 0, 0),
        (2, 0, 0),
        (4, 0, 0),
        (8, 0, 0),
        *((8, 1, k) for k in range(4)),
    ]:
        play = {
            f"joints.{joint}.axial_play": 0.3 * (k < cylindrical)
            for k, joint in enumerate(("j-bde", "k-c", "f-ghi"))
        }
        spec = mujoco_model(_some_legs(outline_robot(make_kit(load_design(None, play))), legs))
        if not free:
            spec.delete(spec.joint("base"))
            spec.body("frame").pos[2] = 1
        cpu_s = min(bare_mujoco_s(spec.compile(), 10) for _ in range(2))
        rows.append(
            [
                legs,
                "free" if free else "fixed",
                cylindrical,
                cpu_s,
                SIMSCAPE_S.get(cylindrical, "") if free else "",
            ]
        )
    table(
        [
            "Legs",
            "Base",
            "Cylindrical joints a leg",
            "MuJoCo, CPU s for 10 s at 1 ms",
            "Simscape, published s",
        ],
        rows,
    )


def feet() -> None:
    rows = []
    for ground, terrains in (
        ("flat", [None]),
        ("bumps", [load_terrain("bumps", seed=seed) for seed in range(4)]),
    ):
        means = {}
        for contact in ("hull", "sphere", "cylinder", "points"):
            runs = [
                simulate(load_design(None, {"feet.contact": contact}), seconds=5, terrain=t).figures
                for t in terrains
            ]
            means[contact] = np.mean(
                [(f.stepping_cpu_s, f.distance_m, f.bob_mm, f.mean_torque_nm) for f in runs], axis=0
            )
            cost, *errors = means[contact] / means["hull"]
            rows.append([ground, contact, float(cost), *(f"{error - 1:+.1%}" for error in errors)])
    table(["Ground", "Contact", "CPU over the hull's", "Distance", "Bob", "Mean torque"], rows)


def payloads() -> None:
    """Mean torque in each engine, and from the written MJCF in plain MuJoCo."""
    rows = []
    for payload_g in (0, 250, 500, 1000):
        design = load_design(None, {"load.payload_g": payload_g})
        torques = [
            1000 * simulate(design, engine, seconds).figures.mean_torque_nm
            for engine, seconds in (("mujoco", 6), ("reduced", 6), ("pybullet", 2))
        ]
        robot = with_friction_of_its_walk(outline_robot(make_kit(design)), design)
        model = mujoco_model(robot).compile()
        data = mujoco.MjData(model)
        data.ctrl[:] = SPEED
        forces = []
        for _ in range(4000):
            mujoco.mj_step(model, data)
            forces.append(data.actuator_force.copy())
        torques.append(1000 * abs(uniform_filter1d(forces[1000:], 20, axis=0)).mean())
        usual, *others = torques
        rows.append([payload_g, usual, *(f"{each / usual - 1:+.0%}" for each in others)])
    table(["Payload, g", "MuJoCo, mN·m", "Reduced", "PyBullet", "`robot.xml` alone"], rows)


PARTS = (payloads, overhead, beside_simscape, feet, agreement)
