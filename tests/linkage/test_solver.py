from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from helpers import changed
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.optimize import fsolve
from strandbeest import foot_path
from strandbeest.errors import JamError
from strandbeest.linkage.jam import require_room_for_play
from strandbeest.linkage.path import measure_path
from strandbeest.linkage.solver import solve, whole_turn

# As two independent public Jansen solvers give them.
PUBLISHED_FOOT = {
    0: -43.160 - 91.757j,
    90: -7.689 - 90.389j,
    180: -33.730 - 73.517j,
    270: -70.671 - 89.643j,
}
BARS = {
    "MB": "j",
    "AB": "b",
    "MC": "k",
    "AC": "c",
    "AD": "d",
    "BD": "e",
    "DE": "f",
    "CE": "g",
    "EF": "h",
    "CF": "i",
}


@pytest.mark.parametrize("degrees", PUBLISHED_FOOT)
def test_foot_is_where_others_put_it(design, degrees):
    assert design.motion(np.radians(degrees)).pins["F"][0] == pytest.approx(
        PUBLISHED_FOOT[degrees], abs=1e-3
    )


def test_path_figures_are_the_published_ones(design):
    path = foot_path(design)
    assert (path.width_mm, path.height_mm) == pytest.approx((67.908, 22.457), abs=1e-3)
    assert path.stance_fraction == pytest.approx(0.431, abs=1e-3)
    assert path.stride_mm == pytest.approx(
        57.42, abs=0.06
    )  # that figure is from samples; ours interpolates
    assert path.min_transmission_deg == pytest.approx(8.6, abs=0.05)
    assert path.jam_margin_mm == pytest.approx(np.hypot(38, 7.8) - 15 - (61.9 - 39.3), abs=1e-4)
    assert path.tightest_joint == "k-c"


def test_it_agrees_with_newton_continuation(design):
    def residual(flat, angle):
        pins = dict(zip("BCDEF", flat.view(complex), strict=True)) | {
            "M": 15 * np.exp(1j * angle),
            "A": -38 - 7.8j,
        }
        return [abs(pins[a] - pins[b]) - design.lengths[name] for (a, b), name in BARS.items()]

    motion = design.motion(whole_turn(360))
    guess = np.array([motion.pins[pin][0] for pin in "BCDEF"]).view(float)
    for index, angle in enumerate(motion.angles):
        guess = fsolve(residual, guess, args=(angle,))
        assert guess.view(complex)[-1] == pytest.approx(motion.pins["F"][index], abs=1e-4)


@pytest.mark.parametrize("samples", [1, 2, 3, 5, 12])
def test_a_coarse_step_stays_on_the_branch(design, samples):
    assert design.motion(whole_turn(samples)).pins["F"] == pytest.approx(
        design.turn.pins["F"][:: 3600 // samples]
    )


@given(st.lists(st.floats(-1, 1), min_size=13, max_size=13), st.booleans())
def test_links_stay_rigid(design, errors, mirrored):
    lengths = {
        name: length + error
        for (name, length), error in zip(design.lengths.items(), errors, strict=True)
    }
    motion = solve(design.linkage, lengths, whole_turn(50), mirrored)
    assume(not np.isnan(motion.pins["F"]).any())
    assert motion.pins["M"] == pytest.approx(lengths["m"] * np.exp(1j * motion.angles))
    for pins in design.linkage.links.values():
        for first, second in combinations(pins, 2):
            name = BARS.get(first + second) or BARS[second + first]
            assert abs(motion.pins[first] - motion.pins[second]) == pytest.approx(lengths[name])


@pytest.mark.parametrize(("fit", "play"), [("close", 0.5), ("normal", 1.0), ("loose", 1.5)])
def test_worst_play_is_five_radial_clearances(fit, play):
    assert foot_path(changed(f"joints.default.clearance={fit}")).worst_play_mm == pytest.approx(
        play
    )


def test_play_past_the_jam_margin_is_refused_until_the_leg_is_larger():
    small, large = (
        changed("joints.default.clearance=loose", f"scale={scale}") for scale in (1, 1.5)
    )
    with pytest.raises(JamError, match=r"k-c.*1\.50.*1\.19"):
        require_room_for_play(small.turn, small.hole_clearances)
    require_room_for_play(large.turn, large.hole_clearances)


def test_the_stance_of_a_circle_is_its_chord_even_at_coarse_steps(design):
    angles = whole_turn(72)
    motion = design.motion(angles)
    circle = replace(motion, pins=motion.pins | {"F": 20 * np.exp(1j * angles) - 100j})
    figures = measure_path(circle, design.hole_clearances, 5, "F")
    half_angle = np.arccos(15 / 20)
    assert figures.stance_fraction == pytest.approx(half_angle / np.pi, rel=0.005)
    assert figures.stride_mm == pytest.approx(40 * np.sin(half_angle), rel=0.005)


@pytest.mark.parametrize(
    ("change", "need"),
    [
        ("lengths.j=20 lengths.b=25", r"lengths\.j \+ lengths\.b is 45\.00 mm and must be more"),
        ("lengths.j=70", r"lengths\.j and lengths\.b differ by 28\.50 mm, which must be less"),
    ],
)
def test_a_jam_says_which_way_the_lengths_are_wrong(change, need):
    with pytest.raises(JamError, match=need):
        changed(*change.split())
