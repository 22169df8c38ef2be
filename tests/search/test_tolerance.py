import numpy as np
import pytest
from helpers import ROOT, changed, cli_json
from strandbeest import StrandbeestError, foot_path, load_design, make_kit, tolerance


@pytest.mark.parametrize(("error", "rate"), [(0.3, 0), (0.5, 0.030)])
def test_length_errors_jam_as_often_as_in_an_independent_prototype(design, error, rate):
    assert tolerance(design, length_error_mm=error).jam_probability_without_play == pytest.approx(
        rate, abs=0.002 if rate else 1e-4
    )


def test_play_spreads_the_margin_as_five_seated_pins_should(design):
    """Each adds r cos(angle), whose variance is r² / 2."""
    margin = tolerance(design, 20_000, 0, 0).spread["jam_margin_mm"]
    assert (margin.mean, margin.std) == pytest.approx(
        (foot_path(design).jam_margin_mm, 0.1 * np.sqrt(5 / 2)), rel=0.02
    )


def test_looser_fits_jam_more_and_the_interval_is_wilsons():
    close, loose = (
        tolerance(changed(f"joints.default.clearance={fit}"), 20_000) for fit in ("close", "loose")
    )
    assert loose.jam_probability > close.jam_interval[1] + 0.005
    for end in loose.jam_interval:  # by definition, the rate is 1.96 deviations from each
        deviation = np.sqrt(end * (1 - end) / 20_000)
        assert abs(loose.jam_probability - end) / deviation == pytest.approx(1.96, abs=1e-3)


def test_a_joint_made_loose_rises_to_the_top(design):
    usual = tolerance(design, 10).joints[-1]
    first = tolerance(changed(f"joints.{usual.joint}.clearance=1.5"), 10).joints[0]
    assert first.joint == usual.joint and first.foot_error_mm > 5 * usual.foot_error_mm


def test_the_recommended_fits_can_all_be_used_together():
    fits = {each.joint: each.loosest_fit for each in tolerance(changed("scale=1.4"), 20_000).joints}
    assert fits["j-bde"] == "loose" and fits["k-c"] != "loose"
    loosened = changed(
        "scale=1.4", *(f"joints.{joint}.clearance={fit}" for joint, fit in fits.items())
    )
    assert make_kit(loosened).pieces and tolerance(loosened, 20_000, seed=1).jam_probability < 0.001
    assert {each.loosest_fit for each in tolerance(changed("lengths.m=15.9"), 1000).joints} == {
        None
    }


def test_the_command_repeats_for_a_seed_and_takes_any_linkage():
    options = (
        "tolerance",
        "--samples",
        500,
        "--set",
        f"linkage={ROOT / 'tests/data/four_bar.toml'}",
    )
    first, again, other = (cli_json(*options, "--seed", seed) for seed in (1, 1, 2))
    assert first == again != other and len(first["joints"]) == 4


@pytest.mark.parametrize(
    "options", [{"samples": 0}, {"samples": 10**9}, {"length_error_mm": float("nan")}, {"seed": -1}]
)
def test_bad_options(design, options):
    with pytest.raises(StrandbeestError, match="should be from"):
        tolerance(design, **options)


def test_the_joints_that_move_only_a_heel_or_a_toe_are_ranked_too():
    linkage = ROOT / "tests/data/linkages/trotbot-heel-toe.toml"
    joints = tolerance(load_design(None, {"linkage": linkage}), samples=10).joints
    assert min(each.foot_error_mm for each in joints) > 0.01


@pytest.mark.parametrize("linkage", ["jansen", "klann", "strider", "trotbot"])
def test_with_no_errors_and_next_to_no_play_every_leg_is_the_designs_own(linkage):
    design = changed(f"linkage={linkage}", "joints.default.clearance=0.05")
    spread = tolerance(design, samples=2000, length_error_mm=0, hole_error_mm=0).spread
    path = foot_path(design)
    for name in ("width_mm", "height_mm", "leg_height_mm"):
        assert spread[name].mean == pytest.approx(getattr(path, name), abs=0.05)


def test_a_nearly_straight_link_is_not_counted_as_a_jam():
    assert tolerance(changed("linkage=klann"), samples=2000).jam_probability == 0
