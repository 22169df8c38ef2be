import re
from collections import Counter
from dataclasses import replace
from html import unescape

import pytest
from helpers import changed
from strandbeest import make_kit
from strandbeest.kit.axes import Rod
from strandbeest.kit.layout.machine import lay_out
from strandbeest.kit.steps import assembly_steps
from strandbeest.report.guide import guide_html

KITS = [
    (),
    ("legs=16", "drive.pin_phases_deg=[0,10,200,77]"),
    ("linkage=strider", "feet.shoe=soft"),
    ("linkage=klann",),
]


def stacks(html, step):
    """Each captioned stack of a step: its labels from the bottom up, and its caption."""
    section = re.findall(r'<section class="step" data-kind.*?</section>', html.decode(), re.DOTALL)[
        step - 1
    ]
    for figure in re.findall(r"<figure>.*?</figure>", section, re.DOTALL):
        if labels := re.findall(r'<text x="\S+" y="(\S+)" dx=.5>(.*?)</text>', figure):
            caption = unescape(re.sub("<.*?>", "", figure.split("<figcaption>")[1])).replace(
                "\xa0", " "
            )
            yield [text for _, text in sorted(labels, key=lambda label: -float(label[0]))], caption


@pytest.mark.parametrize("settings", KITS)
def test_the_steps_use_each_piece_once_and_work_outward(settings):
    kit = make_kit(changed(*settings))
    steps = assembly_steps(kit)
    assert Counter(piece for step in steps for piece in step.pieces) == Counter(kit.pieces)
    assert Counter(each for step in steps for each in step.fasteners) == Counter(kit.fasteners)
    assert Counter(piece for step in steps for piece in step.legs) == Counter(
        p for p in kit.pieces if p.body.leg
    )
    reached = Counter()
    for step in steps[3:]:  # nothing is threaded onto a rod behind what is already on it
        on_rods = [
            (axis, piece)
            for piece in (*step.pieces, *step.legs)
            for axis in piece.axes
            if isinstance(axis, Rod)
        ]
        outs = [((axis, piece.w > 0), min(map(abs, piece.w_range()))) for axis, piece in on_rods]
        assert all(out > reached[rod] for rod, out in outs)
        reached |= Counter(dict(sorted(outs, key=lambda pair: pair[1])))
    assert guide_html(kit).count(b"data-kind=") == len(steps)


def test_a_joints_stack_shows_its_order_head_and_play(kit):
    html = guide_html(kit)
    left, right = (
        {caption[0]: (rows, caption) for rows, caption in stacks(html, step)} for step in (1, 2)
    )
    order = ["lock nut", "washer", "k", "washer", "ghi", "washer", "c", "M3x16 screw"]
    assert left["C"] == (order, "C: head on top. Leave 0.3 mm of play.")
    assert right["C"] == (order[::-1], "C: head underneath. Leave 0.3 mm of play.")
    assert left["D"][1].endswith("0.1 mm of play.") and set(left) == set("BCDE")
    assert b"Which way up k goes" in html and "pins at 86°, 266°".encode() in html

    turned = replace(kit.plan.layering, heads_inward=kit.plan.layering.heads_inward | {"C": False})
    other = guide_html(lay_out(kit.design, replace(kit.plan, layering=turned)))
    assert next(text for _, text in stacks(other, 1) if text[0] == "C").startswith(
        "C: head underneath"
    )
