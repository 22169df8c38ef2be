"""A build's report.html."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from strandbeest_parts.family import Kind

from strandbeest.design.analyse import foot_path, mobility
from strandbeest.design.design import Design
from strandbeest.kit.kit import Kit
from strandbeest.kit.plan.stack import end_float
from strandbeest.report.pages import page
from strandbeest.report.plots import leg_plot, torque_plot
from strandbeest.report.scene import scene_of
from strandbeest.sim.forces import peaks_by_role
from strandbeest.sim.rollout import Rollout
from strandbeest.verdict import outcome
from strandbeest.verdict.outcome import Smoke


@dataclass(frozen=True)
class JointRow:
    name: str
    pin: str
    clearance_mm: float
    axial_play_mm: float
    end_float_mm: float
    peak_n: float


def report_html(kit: Kit, summary: Mapping[str, Any], smoke: Smoke, rollout: Rollout) -> bytes:
    """`summary` is the `Build`, whose type belongs to a later stage."""
    design = kit.design
    printed = sum(count for part, count in kit.quantities.items() if part.kind is Kind.PRINTED)
    return page(
        "report",
        title=f"{design.linkage.title} walker",
        design=design,
        summary=summary,
        limits=outcome,
        printed=printed,
        scene=scene_of(rollout, rollout.robot),
        path=foot_path(design),
        leg_plot=leg_plot(design),
        torque_plot=torque_plot(rollout),
        joints=_joint_rows(design, smoke, rollout),
        mobility=mobility(design),
        mobility_without_play=mobility(design, cylindrical=0),
    )


def _joint_rows(design: Design, smoke: Smoke, rollout: Rollout) -> list[JointRow]:
    peaks = peaks_by_role(rollout.robot, smoke.pin_forces_n or {})
    rows = []
    for name, joint in design.linkage.joints.items():
        fit = design.fits[name]
        row = JointRow(
            name=name,
            pin=joint.pin,
            clearance_mm=fit.clearance_mm,
            axial_play_mm=fit.axial_play_mm,
            end_float_mm=end_float(design.fits_at(joint.pin)),
            peak_n=peaks[name],
        )
        rows.append(row)
    return rows
