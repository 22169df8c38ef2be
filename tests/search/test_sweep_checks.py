"""A sweep does not call a design ok that `build` would refuse."""

import re

import numpy as np
import pytest
from strandbeest import Between, grid, load_design, sample, sweep
from strandbeest.errors import JamError
from strandbeest.linkage.files import BUILT_IN
from strandbeest.linkage.jam import jam_margin_mm, require_room_for_play
from strandbeest.search.sweep.measures.path import FIGURES


def assert_as_the_planner(rows, row, design):
    """Returns the row's status."""
    try:
        require_room_for_play(design.turn, design.hole_clearances)
    except JamError as error:
        joint_and_play = re.match(r"The leg could jam at .*? is [\d.]+ mm", str(error))[0]
        assert rows["status"][row] == "jams"
        assert rows["reason"][row].startswith(joint_and_play)
        assert all(np.isnan(rows[name][row]) for name in FIGURES)
    else:
        assert rows["status"][row] == "ok"
    return rows["status"][row]


@pytest.mark.parametrize("linkage", BUILT_IN)
def test_a_path_row_jams_where_the_play_reaches_a_margin(linkage):
    changes = {"linkage": linkage, "joints.default.clearance": "loose"}
    base = load_design(None, changes)
    crank = base.lengths["m"]
    ranges = {"lengths.m": Between(0.95 * crank, crank), "scale": Between(0.02, 2)}
    rows = sweep(sample(ranges, 100, seed=1), base)
    statuses = set()
    for row in range(100):
        design = load_design(None, changes | {key: rows[key][row] for key in ranges})
        statuses.add(assert_as_the_planner(rows, row, design))
    assert statuses == {"ok", "jams"}


def test_a_loose_loop_jams_though_another_is_nearer_to_locking():
    changes = {"scale": 0.6, "joints.default.clearance": 0.05, "joints.f-ghi.clearance": 1.5}
    changes |= {"joints.bde-f.clearance": 1.5, "lengths.m": 14.5}
    design = load_design(None, changes)
    rows = sweep(grid({"scale": [changes["scale"]]}), design)
    tightest = min(design.linkage.dyads, key=lambda dyad: jam_margin_mm(design.turn, dyad).min())
    assert assert_as_the_planner(rows, 0, design) == "jams"
    assert tightest.name not in rows["reason"][0]
