"""What a walk owes to each joint's fit, and to the values that are only assumed.

These take dozens of walks, so they are made in the reduced engine, with every joint taken as true.
"""

from dataclasses import replace
from itertools import product

from strandbeest.design.design import Design
from strandbeest.robot.holes import ends_of, loose_holes
from strandbeest.robot.robot import Closure, Joint, Robot
from strandbeest.sim.engines.reduced.engine import ReducedEngine
from strandbeest.sim.engines.reduced.tables import foot_lift
from strandbeest.sim.figures import Figures
from strandbeest.sim.measure import body_figures, stall_note
from strandbeest.sim.model import crank_speeds
from strandbeest.sim.run import run_at
from strandbeest.units import MM_PER_M, S_PER_MINUTE
from strandbeest.verdict.outcome import FitCost, Ranges

RANGED_FIGURES = (
    "speed_m_s",
    "bob_mm",
    "mean_torque_nm",
    "energy_j_per_m",
    "motor_current_a",
    "runtime_min",
)
ALL_JOINTS = "all"
_TURNS = 6


def fit_costs(design: Design, robot: Robot) -> list[FitCost]:
    tight, tight_lift = _walk(design, robot.with_tight_pins())[:2]
    loosened = {role: _with_only_loose(robot, role) for role in design.linkage.joints}
    costs = []
    for role, each in (loosened | {ALL_JOINTS: robot}).items():
        figures, lift, _ = _walk(design, each)
        cost = FitCost(
            joint=role,
            distance_share=figures.distance_m / tight.distance_m - 1,
            bob_mm=figures.bob_mm - tight.bob_mm,
            lift_mm=(lift - tight_lift) * MM_PER_M,
        )
        costs.append(cost)
    return costs


def assumed_ranges(design: Design, robot: Robot, cocking_factor: float) -> Ranges:
    """Every pairing of the lowest, usual and highest values is walked."""
    grounds = sorted(set(design.ground_friction))
    pin = design.pin_friction
    pins = sorted({pin.lowest, pin.usual, pin.highest * cocking_factor})
    found: dict[str, list[float]] = {name: [] for name in RANGED_FIGURES}
    failures = []
    for ground, in_pins in product(grounds, pins):
        changed = _with_friction(robot, ground, pin_share=in_pins / (pin.usual or 1))
        figures, _, trouble = _walk(design, changed)
        if trouble:
            failures.append(
                f"It {trouble} with {ground:g} under foot and {in_pins:.2g} in its joints."
            )
            continue
        values = vars(figures) | {"speed_m_s": figures.distance_m / figures.seconds}
        for name in RANGED_FIGURES:
            if values[name] is not None:
                found[name].append(values[name])
    return Ranges(
        ground_friction=[grounds[0], grounds[-1]],
        pin_friction=[pins[0], pins[-1]],
        figures={name: [min(each), max(each)] for name, each in found.items() if each},
        failures=failures,
    )


def _walk(design: Design, robot: Robot) -> tuple[Figures, float, str]:
    """Its figures, its feet's lift, and what went wrong, if anything."""
    assert robot.cycle is not None
    engine = ReducedEngine(replace(robot, cycle=replace(robot.cycle, misaligned=())))
    speeds = crank_speeds(design)
    rollout = run_at(engine, speeds, seconds=_TURNS * S_PER_MINUTE / design.rpm)
    figures = body_figures(rollout)
    trouble = "stalls" if stall_note(rollout, speeds) else ""
    return figures, foot_lift(engine.tables), trouble if figures.upright else "falls"


def _with_only_loose(robot: Robot, role: str) -> Robot:
    """A hole that the joint shares is loose for the other joint too."""
    loose_ends = set()
    for hole in loose_holes(robot):
        if any(end.hinge.role == role for end in hole.ends):
            loose_ends |= {(end.hinge.name, end.is_first) for end in hole.ends}

    def tightened(hinge: Joint | Closure) -> Joint | Closure:
        assert hinge.pin is not None
        in_first, in_second = ((hinge.name, end.is_first) in loose_ends for end in ends_of(hinge))
        pin = replace(
            hinge.pin,
            room_in_first=hinge.pin.room_in_first if in_first else 0.0,
            room_in_second=hinge.pin.room_in_second if in_second else 0.0,
        )
        return replace(hinge, pin=pin)

    return robot.with_hinges(tightened)


def _with_friction(robot: Robot, ground: float, pin_share: float) -> Robot:
    def rubbing(hinge: Joint | Closure) -> Joint | Closure:
        assert hinge.pin is not None
        return replace(
            hinge, pin=replace(hinge.pin, friction_arm=pin_share * hinge.pin.friction_arm)
        )

    bodies = tuple(replace(body, friction=ground) for body in robot.bodies)
    return replace(robot, bodies=bodies).with_hinges(rubbing)
