import pytest
from helpers import changed
from strandbeest import StrandbeestError, mobility

# The Mini-Strandbeest Robot blog, Part II: legs, cranks, and then Simscape Multibody's counts.
PUBLISHED = [
    (1, 1, (7, 10, 3, 15, 6, 20, 1)),
    (2, 1, (13, 19, 6, 30, 12, 38, 1)),
    (4, 1, (25, 37, 12, 60, 24, 74, 1)),
    (8, 2, (50, 74, 24, 120, 48, 148, 2)),
]


@pytest.mark.parametrize(("legs", "cranks", "counts"), PUBLISHED)
def test_fixed_base(design, legs, cranks, counts):
    m = mobility(design, legs, cranks, free_base=False, cylindrical=0)
    assert (
        m.bodies,
        m.joints,
        m.loops,
        m.constraints,
        m.non_redundant,
        m.states,
        m.min_dof,
    ) == counts
    assert m.true_dof == cranks


@pytest.mark.parametrize(("cylindrical", "min_dof"), [(0, -16), (1, -8), (2, 0), (3, 8)])
def test_free_base(design, cylindrical, min_dof):
    m = mobility(design, cylindrical=cylindrical)
    assert (m.min_dof, m.true_dof, m.states, len(m.binding_loops)) == (min_dof, 8, 160, 8 - min_dof)


def test_further_cylindrical_joints_add_states_and_free_no_loop(design):
    m = mobility(design, cylindrical=4)
    assert (m.min_dof, m.states) == (8, 160 + 2 * 8)


def test_what_counts_is_play_in_each_loop_not_how_many_joints_have_it():
    three_in_one_loop = (
        "joints.default.axial_play=0",
        *(f"joints.{j}.axial_play=0.3" for j in ("f-ghi", "bde-f", "c-ghi")),
    )
    m = mobility(changed(*three_in_one_loop), legs=1)
    assert [{joint.partition("_")[2] for joint in loop} for loop in m.binding_loops] == [
        {"frame-crank", "crank-j", "j-bde", "frame-bde"},
        {"frame-crank", "crank-k", "k-c", "frame-c"},
    ]


@pytest.mark.parametrize(
    "options", [{"legs": 0}, {"legs": 10**6}, {"legs": 1, "cranks": 2}, {"cylindrical": -1}]
)
def test_bad_options(design, options):
    with pytest.raises(StrandbeestError, match=f"^{list(options)[-1]} = "):
        mobility(design, **options)
