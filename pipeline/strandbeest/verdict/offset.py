"""Choosing the offset between the sides, where the design leaves that open.

Sides out of step bob less, but scuff unevenly, which steers. The veer changes steadily with the
offset, so a trim of some degrees often ends it. With the sides in step there is none.
"""

from collections.abc import Iterator

from strandbeest.design.load import change_design
from strandbeest.kit.assemble import make_kit
from strandbeest.kit.kit import Kit
from strandbeest.verdict.checks import MOST_DRIFT_DEG, Check
from strandbeest.verdict.walked import Walked

_PROBE_DEG = 5
"""The first trim, which shows how the veer changes."""
_MOST_TRIM_DEG = 15
_TRIMMED_DRIFT_DEG = MOST_DRIFT_DEG / 2
"""A trim must do this well, to be worth more than walking in step."""


def walked_as_shipped(kit: Kit) -> Walked:
    """The kit that comes back has the chosen offset, so its guide and its models have it too."""
    first = Walked.of(kit)
    is_open = kit.design.file.drive.side_offset_deg is None
    if not is_open or Check.STRAIGHT not in first.failures or not kit.design.side_offset_deg:
        return first
    for trimmed in _trims(first):
        if abs(trimmed.drift_deg) < _TRIMMED_DRIFT_DEG and not trimmed.failures:
            return trimmed
    return _at(kit, offset_deg=0)


def _trims(first: Walked) -> Iterator[Walked]:
    usual_deg = first.kit.design.side_offset_deg
    probe = _at(first.kit, usual_deg - _PROBE_DEG)
    yield probe
    gained_deg = first.drift_deg - probe.drift_deg
    if abs(first.drift_deg) * _PROBE_DEG < _MOST_TRIM_DEG * abs(gained_deg):
        yield _at(first.kit, usual_deg - _PROBE_DEG * first.drift_deg / gained_deg)


def _at(kit: Kit, offset_deg: float) -> Walked:
    changes = {"drive.side_offset_deg": float(round(offset_deg))}
    return Walked.of(make_kit(change_design(kit.design, changes)))
