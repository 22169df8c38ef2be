"""Clearance as play."""

from dataclasses import replace

import numpy as np
import pytest
from bench_rig import Rig
from helpers import changed, quick_robot
from strandbeest import StrandbeestError, simulate
from strandbeest.linkage.slack import _near_jam_factor, leg_slack
from strandbeest.sim.engines.choose import engine_named
from strandbeest.sim.engines.mujoco.play import LooseRobot
from strandbeest.sim.measure import measure
from strandbeest.sim.run import run_at


@pytest.mark.parametrize("engine", ["mujoco", "reduced"])
def test_as_clearance_goes_to_zero_it_meets_the_tight_model(design, engine):
    def snug(hinge):
        pin = hinge.pin
        rooms = {name: getattr(pin, name) / 100 for name in ("room_in_first", "room_in_second")}
        return replace(hinge, pin=replace(pin, **rooms))

    robot = quick_robot(design)
    nearly, tight = (
        measure(run_at(engine_named(engine)(each), [2 * np.pi] * 2, 3))
        for each in (robot.with_hinges(snug), robot.with_tight_pins())
    )
    assert nearly.distance_m == pytest.approx(tight.distance_m, rel=0.01)


def lost_motion_over_the_statics(design, direction):
    """The crank is held at its start, where the foot is down."""
    rig = Rig(quick_robot(design))
    ends = [rig.run(0.15, way * direction)[1][-1] for way in (1, -1)]
    moved_mm = ((ends[0] - ends[1]) / direction).real
    motion = design.motion(0.0)
    sole = design.linkage.feet[0]
    slack = leg_slack(motion, design.hole_clearances)[design.linkage.link_of(sole)]
    # The statics allow for a near jam at its worst, which is no part of this comparison.
    each_way_mm = slack.along(motion.pins[sole], np.array([direction]))
    return moved_mm / (2 * each_way_mm[0] / _near_jam_factor(motion, design.hole_clearances)[0])


@pytest.mark.parametrize("direction", [1 + 0j, 1j], ids=["fore and aft", "up and down"])
@pytest.mark.parametrize(
    "settings",
    [(), ("joints.c-ghi.clearance=loose", "scale=1.3"), ("linkage=klann",)],
    ids=["default", "one loose joint", "klann"],
)
def test_a_held_foots_lost_motion_is_what_the_statics_give(settings, direction):
    design = changed("friction.pin=0", *settings)
    assert lost_motion_over_the_statics(design, direction) == pytest.approx(1, abs=0.1)


def test_a_shared_hole_that_counted_twice_would_be_caught(monkeypatch):
    monkeypatch.setattr(LooseRobot, "_add_screw", lambda *_: None)
    design = changed("friction.pin=0", "joints.c-ghi.clearance=loose", "scale=1.3")
    assert lost_motion_over_the_statics(design, 1j) > 1.1


def test_halving_the_step_barely_moves_a_loose_walk(design):
    coarse, fine = (simulate(design, seconds=4, step_s=step).figures for step in (0.001, 0.0005))
    assert coarse.distance_m == pytest.approx(fine.distance_m, rel=0.02)
    assert coarse.bob_mm == pytest.approx(fine.bob_mm, rel=0.15)


@pytest.mark.parametrize("linkage", ["jansen", "klann", "trotbot", "strider"])
def test_the_reduced_engine_walks_on_loose_pins_as_mujoco_does(linkage):
    design = changed(f"linkage={linkage}")
    full, reduced = (simulate(design, engine, 4).figures for engine in ("mujoco", "reduced"))
    assert reduced.distance_m == pytest.approx(full.distance_m, rel=0.04)
    assert reduced.bob_mm == pytest.approx(full.bob_mm, rel=0.3, abs=0.3)


def test_play_shortens_the_stride_on_a_floor_that_grips_in_both_engines():
    """A prototype lost 5 to 7% with close fits, and 10% with normal ones."""
    design = changed("friction.ground=0.8", "joints.default.clearance=normal")
    for engine in ("mujoco", "reduced"):
        loose, tight = (
            simulate(design, engine, 3, pins=pins).figures for pins in ("loose", "tight")
        )
        assert loose.distance_m < 0.95 * tight.distance_m, engine
        assert loose.bob_mm > tight.bob_mm, engine


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pins": "lose"}, "Did you mean loose"),
        ({"pins": "loose", "engine": "pybullet"}, "only tight"),
    ],
)
def test_pins_that_cannot_be_had_are_refused(design, options, message):
    with pytest.raises(StrandbeestError, match=message):
        simulate(design, **options)
