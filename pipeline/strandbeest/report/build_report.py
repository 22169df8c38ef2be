"""A build's report.html."""

from collections.abc import Mapping
from typing import Any

from strandbeest_parts.part import Kind

from strandbeest.design.analyse import foot_path, mobility
from strandbeest.kit.kit import Kit
from strandbeest.kit.plan.stack import end_float
from strandbeest.report.pages import page
from strandbeest.report.plots import leg_plot, torque_plot
from strandbeest.report.scene import scene_of
from strandbeest.sim.forces import peaks_by_role
from strandbeest.sim.rollout import Rollout
from strandbeest.verdict import outcome
from strandbeest.verdict.outcome import Smoke


def report_html(kit: Kit, summary: Mapping[str, Any], smoke: Smoke, rollout: Rollout) -> bytes:
    design = kit.design
    peaks = peaks_by_role(rollout.robot, smoke.pin_forces_n or {})
    joints = [
        {
            "name": name,
            "pin": joint.pin,
            "fit": design.fits[name],
            "end_float": end_float(design.fits_at(joint.pin)),
            "peak_n": peaks[name],
        }
        for name, joint in design.linkage.joints.items()
    ]
    return page(
        "report",
        title=f"{design.linkage.title} walker",
        design=design,
        summary=summary,
        limits=outcome,
        printed=sum(count for part, count in kit.quantities.items() if part.kind is Kind.PRINTED),
        scene=scene_of(rollout, rollout.robot),
        path=foot_path(design),
        leg_plot=leg_plot(design),
        torque_plot=torque_plot(rollout),
        joints=joints,
        mobility=mobility(design),
        mobility_without_play=mobility(design, cylindrical=0),
    )
