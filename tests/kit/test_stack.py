from itertools import pairwise

import pytest
from helpers import changed
from hypothesis import given
from hypothesis import strategies as st
from strandbeest import make_kit
from strandbeest.kit.axes import CrankPin, PivotRod
from strandbeest.kit.plan.stack import Spacing
from strandbeest_parts.family import Family


def float_on(kit, name):
    """Measured on the pieces: the room between head and nut that nothing fills."""
    fastener = next(each for each in kit.fasteners if each.label == name)
    between = abs(fastener.nut.w - fastener.screw.w_at(3))
    filling = [p for p in kit.pieces if p.body.side == "left" and p.axes >= fastener.screw.axes]
    return between - sum(
        p.part.height for p in filling if p.part.family not in (Family.SCREW, Family.NUT)
    )


def test_each_joints_play_reaches_its_own_screw():
    kit = make_kit(
        changed(
            "joints.f-ghi.axial_play=0.5",
            "joints.k-c.axial_play=0.2",
            "joints.c-ghi.axial_play=0.5",
        )
    )
    assert float_on(kit, "left leg 1 pin E") == pytest.approx(0.5)
    assert float_on(kit, "left leg 1 pin C") == pytest.approx(0.5), (
        "a shared screw takes the larger play"
    )
    assert float_on(kit, "left leg 1 pin B") == pytest.approx(0.3)
    assert 0.1 <= float_on(kit, "left leg 1 pin D") < 0.3, "a revolute joint keeps a running gap"


@given(
    st.floats(1.2, 6),
    st.floats(0, 2),
    st.lists(st.integers(0, 4), min_size=2, max_size=3, unique=True),
)
def test_a_stack_always_has_its_float_and_its_nut(thickness, play, layers):
    spacing = Spacing(changed(f"links.thickness={thickness}", f"joints.f-ghi.axial_play={play}"))
    stack = spacing.screw_stack("E", layers)
    solid = (
        len(layers) * thickness
        + 0.5
        + sum(part.height for part, _ in spacing.between_links("E", layers))
    )
    assert stack.nut - (stack.head + 3) - solid >= max(play, 0.1) - 1e-6
    assert 0.5 - 1e-6 <= stack.tip - (stack.nut + 4) < 5.5


@pytest.mark.parametrize(
    "settings", [(), ("print.layer_height=0.35",), ("joints.default.axial_play=0.3",)]
)
def test_the_float_on_a_rod_or_crank_pin_cannot_close_the_gap_between_layers(settings):
    kit = make_kit(changed(*settings))
    for axis in (PivotRod("A"), CrankPin(1)):
        loose = [
            p
            for p in kit.pieces
            if axis in p.axes
            and p.w < 0
            and p.part.family in (Family.LINK, Family.SPACER, Family.SHIM, Family.WASHER)
        ]
        spans = sorted(piece.w_range() for piece in loose)
        if isinstance(axis, PivotRod):
            del spans[0]  # the washer outside the plate
        stack_float = sum(above[0] - below[1] for below, above in pairwise(spans))
        assert 0.1 <= stack_float <= Spacing(kit.design).gap
