from dataclasses import replace

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from strandbeest.kit.plan.clearance import (
    HORIZON_MM,
    Figure,
    Outline,
    leg_tracks,
    placed,
    sample_angles,
    smallest_gap,
)
from strandbeest.linkage.slack import Slack
from strandbeest_parts.outline import bar


@pytest.fixture(scope="module")
def rigid_tracks(design):
    tracks = leg_tracks(design, sample_angles(design), 0, False)
    return [replace(t, slack=Slack(0 * t.slack.shift, 0 * t.slack.turn)) for t in tracks.values()]


@given(
    st.integers(0, 7),
    st.integers(0, 7),
    st.complex_numbers(max_magnitude=50),
    st.floats(4, 40),
    st.floats(2, 9),
)
def test_skipping_angles_never_misses_the_smallest_gap(
    rigid_tracks, one, other, start, length, width
):
    first = Outline(Figure(bar(0, 40 + 0j, 8)), rigid_tracks[one])
    second = Outline(Figure(bar(start, start + length, width)), rigid_tracks[other])
    every = shapely.distance(
        *(placed(o.figure.shape, o.track.origin, o.track.direction) for o in (first, second))
    )
    assert max(0, smallest_gap(first, second).mm) == pytest.approx(
        np.minimum(every.min(), HORIZON_MM), abs=0.2
    )
