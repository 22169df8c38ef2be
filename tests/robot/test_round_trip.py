"""A URDF that is read back is the robot that was written."""

from dataclasses import replace

import pytest
from helpers import ROOT, changed, quick_robot
from strandbeest.robot.compare import differences
from strandbeest.robot.formats.read_urdf import read_urdf
from strandbeest.robot.formats.writers import urdf
from strandbeest.robot.inverse_mass import inverse_masses
from strandbeest.robot.lizard import Creature, lizard_robot
from strandbeest.robot.walker.walker import solid_robot
from strandbeest.sim.engines.mujoco.model import mujoco_model

WALKERS = {
    "misaligned": ("joints.c-ghi.tilt_deg=1", "joints.k-c.clearance=normal", "feet.contact=hull"),
    "shod": ("linkage=strider", "feet.shoe=soft", "friction.ground=0.4"),
    "points": ("linkage=klann", "feet.contact=points", "drive.motor=tt-48"),
}


def lost_in(text, robot, folder):
    (folder / "robot.urdf").write_text(text)
    return list(
        differences(replace(robot, meshes={}, cycle=None), read_urdf(folder / "robot.urdf"))
    )


@pytest.mark.parametrize("settings", WALKERS.values(), ids=WALKERS)
def test_a_walker_comes_back_whole(settings, tmp_path):
    robot = quick_robot(changed(*settings))
    assert lost_in(urdf(robot), robot, tmp_path) == []


def test_so_does_every_visual_of_a_build(kit, made, tmp_path):
    robot = solid_robot(kit, made)
    assert lost_in(urdf(robot), robot, tmp_path) == []


def test_the_lizard_keeps_its_servos_and_its_slippery_tail(tmp_path):
    robot = lizard_robot(Creature(friction=0.6))
    assert lost_in(urdf(robot), robot, tmp_path) == []
    read = read_urdf(tmp_path / "robot.urdf")
    assert (read.body("tail").friction, read.body("head").friction) == (0, 0.6)


def test_a_planted_loss_is_found(tmp_path):
    robot = lizard_robot(Creature())
    text = urdf(robot).replace('friction value="0.0"', 'friction value="1"')
    (lost,) = lost_in(text, robot, tmp_path)
    assert lost.endswith(".friction")


def test_a_urdf_of_the_first_release_is_read():
    robot = read_urdf(ROOT / "tests/data/released/lizard.urdf")
    assert [foot.name for foot in robot.feet] == [foot.body for foot in robot.feet]
    assert (len(robot.joints), len(robot.feet), robot.body("tail").friction) == (20, 4, 0)
    assert robot.mass == pytest.approx(126)


def test_inverse_masses_are_mujocos_own():
    robot = quick_robot(changed("joints.c-ghi.tilt_deg=1"))
    model = mujoco_model(robot).compile()
    for name, inverse_mass in inverse_masses(robot).items():
        assert inverse_mass == pytest.approx(model.body(name).invweight0[0], rel=1e-6), name
