import numpy as np
import pytest
from helpers import changed
from strandbeest.linkage.slack import leg_slack
from strandbeest.linkage.solver import solve, whole_turn


@pytest.mark.parametrize(("fit", "play"), [("close", 0.5), ("normal", 1.0)])
def test_slack_covers_the_exact_worst_case_at_the_tightest_pin(fit, play):
    """Taking up every hole round the k-c loop is, at worst, like changing the lengths as much."""
    design = changed(f"joints.default.clearance={fit}")
    angles = whole_turn(360)
    exact = design.motion(angles)
    slack = leg_slack(exact, design.hole_clearances)["k"]
    # Two holes in k and two in c; the crank's bearing brings the crank pin nearer the pivot.
    lengths = design.lengths | {
        "k": 61.9 + 0.4 * play,
        "c": 39.3 - 0.4 * play,
        "a": 38 - 0.2 * play,
    }
    strayed = solve(design.linkage, lengths, angles).pins["C"] - exact.pins["C"]
    allowed = slack.along(exact.pins["C"], strayed / abs(strayed))
    assert abs(strayed).max() > 5 * play, "near a jam the play is amplified"
    assert np.all(abs(strayed) < allowed + 0.2 * play)
    assert allowed.max() < 1.15 * abs(strayed).max()
