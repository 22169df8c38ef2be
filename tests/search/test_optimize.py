import json

import numpy as np
import pyarrow as pa
import pytest
from helpers import ROOT, changed, cli
from hypothesis import given
from hypothesis import strategies as st
from strandbeest import StrandbeestError, check_kit, foot_path, load_design, make_kit, simulate
from strandbeest.search.islands import Island, Rounds, evolve
from strandbeest.search.optimize import optimize as search
from strandbeest.search.optimize.front import undominated
from strandbeest.search.optimize.goals import LOWER, Goals, Limit, parse_goals
from strandbeest.search.optimize.points import read_points
from strandbeest.search.optimize.trials import fit_error_mm
from strandbeest.search.workers.store import Chunks
from strandbeest.search.workers.workers import Workers


def assert_better_all_round(design, better):
    (old_path, old), (path, new) = (
        (foot_path(each), simulate(each).figures) for each in (design, better)
    )
    assert (
        path.min_transmission_deg >= 2 * old_path.min_transmission_deg
        and path.height_mm >= 1.5 * old_path.height_mm
    )
    assert path.leg_height_mm == pytest.approx(old_path.leg_height_mm, rel=0.02)
    assert (
        new.bob_mm <= old.bob_mm / 2
        and new.distance_m >= old.distance_m
        and new.cost_of_transport <= old.cost_of_transport
    )
    assert check_kit(make_kit(better))


def test_the_example_beats_the_holy_numbers(design):
    assert_better_all_round(design, load_design(ROOT / "examples/better_leg.toml"))


@pytest.mark.slow
def test_with_no_options_another_seed_beats_them_too(design, tmp_path):
    assert cli("optimize", "--seed", 1, "--out", tmp_path).returncode == 0
    assert_better_all_round(design, load_design(tmp_path / "best.toml"))
    assert len((tmp_path / "front.csv").read_text().splitlines()) > 2


@pytest.fixture
def short_search(monkeypatch):
    for name, count in (
        ("_SCREENING_ISLANDS", 2),
        ("_SCREENING_GENERATIONS", 60),
        ("_WALKING_GENERATIONS", 1),
    ):
        monkeypatch.setattr(search, name, count)


@pytest.mark.slow
def test_it_fits_a_path_that_another_leg_draws(design, tmp_path, short_search):
    path = changed("lengths.m=13.5", "lengths.h=66.5").turn.pins["F"][::150]
    summary = search.optimize(
        design, tmp_path, fit_mm=np.column_stack([path.real + 100, path.imag]), jobs=1
    )
    assert summary["best"]["fit_error_mm"] < 0.4 and summary["start"]["fit_error_mm"] > 1
    assert summary == json.loads((tmp_path / "summary.json").read_text())


def test_limits_that_nothing_meets_name_the_worst_and_give_no_design(
    design, tmp_path, short_search
):
    with pytest.raises(StrandbeestError, match=r"min_transmission_deg>=89 rejects the most: 100%"):
        search.optimize(
            design, tmp_path, require=["leg_height_mm<=2x", "min_transmission_deg>=89"], jobs=1
        )
    assert not (tmp_path / "best.toml").exists()


@pytest.mark.parametrize(
    ("goals", "message"),
    [
        ((["hight_mm"], [], []), "Did you mean height_mm"),
        (([], [], ["bob_mm=3"]), "require = "),
        ((["bob_mm"], ["bob_mm"], []), "twice"),
    ],
)
def test_bad_goals(goals, message):
    with pytest.raises(StrandbeestError, match=message):
        parse_goals(*goals, fitting=False)


def test_fit_error_between_two_circles_is_their_difference_in_radius(tmp_path):
    circle = np.exp(2j * np.pi * np.arange(360) / 360)
    assert fit_error_mm(10 * circle, 12 * circle[::30] + 50j) == pytest.approx(2)
    (tmp_path / "points.csv").write_text("My path\nx;y\n1,5;2\n\n3;4\n")
    assert read_points(tmp_path / "points.csv") == [[1.5, 2], [3, 4]]


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=1, max_size=12))
def test_the_front_covers_every_point_and_holds_none_that_is_beaten(points):
    front = [points[index] for index in undominated(np.array(points))]
    assert all(any(x >= a and y >= b for x, y in front) for a, b in points)
    assert not any(x >= a and y >= b and (x, y) != (a, b) for x, y in points for a, b in front)


def bowl(task):
    return pa.Table.from_pylist(
        evolve(task, lambda point: {"cost": float(((point - 1) ** 2).sum())})
    )


def test_rounds_resume_and_equal_one_unbroken_run(tmp_path):
    def searched(folder, function, *generations):
        (tmp_path / folder).mkdir(exist_ok=True)
        rounds, island = (
            Rounds(Chunks(tmp_path / folder), Workers(1, None)),
            Island((7,), [0, 0, 0], 0.5),
        )
        for count in generations:
            rounds.run(function, [island], count, lambda done: None)
        return island

    whole = searched("whole", bowl, 30)
    searched("broken", bowl, 10)
    calls = []
    resumed = searched("broken", lambda task: calls.append(task) or bowl(task), 10, 20)
    assert resumed.rows == whole.rows and len(calls) == 1
    assert whole.best["point"] == pytest.approx([1, 1, 1], abs=0.01)


def test_a_leg_that_meets_a_limit_exactly_counts_as_meeting_it():
    goals = Goals((Limit("bob_mm<=1", "bob_mm", LOWER, value=1, is_relative=False),), {})
    assert goals.cost({"bob_mm": 1}, {}, []) < 0 < goals.cost({"bob_mm": 1.001}, {}, [])
