"""A wrong type passed to any public call is a StrandbeestError that names the argument."""

import inspect

import numpy as np
import pytest
import strandbeest
from strandbeest import StrandbeestError

CALLS = [name for name in strandbeest.__all__ if inspect.isfunction(getattr(strandbeest, name))]


@pytest.fixture(scope="module")
def needed(design, kit):
    return {
        "design": design,
        "base": design,
        "kit": kit,
        "simulation": strandbeest.simulate(design, seconds=0.05),
        "designs": strandbeest.grid({"scale": [1]}),
        "values": {"scale": [1]},
        "count": 1,
        "measure": "path",
        "source": "bumps",
        "material": "pla",
        "walls": [[0, 0, 0, 1, 0, 0]],
        **dict.fromkeys(("solid", "path", "out", "urdf_path"), "file.csv"),
    }


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize(
    "wrong", [object(), b"bytes", [[None]], 1j], ids=["object", "bytes", "list", "complex"]
)
def test_no_argument_takes_a_wrong_type(name, wrong, needed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    call = getattr(strandbeest, name)
    parameters = inspect.signature(call).parameters
    usual = {key: needed[key] for key, each in parameters.items() if each.default is each.empty}
    for key in parameters:
        with pytest.raises(
            StrandbeestError, match="meshed" if key == "solid" else f"^{key} = .*should be"
        ):
            call(**usual | {key: wrong})
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "mistake",
    [
        lambda design: strandbeest.simulate("design.toml"),
        lambda design: strandbeest.simulate(design, 10),
        lambda design: strandbeest.simulate(design, seconds="2"),
        lambda design: strandbeest.simulate(design, terrain="bumps"),
        lambda design: strandbeest.simulate(design, waypoints_m=(1, 0)),
        lambda design: strandbeest.optimize(design, maximize="height_mm"),
        lambda design: strandbeest.load_design({"scale": 2}),
        lambda design: strandbeest.load_design(None, ["scale=2"]),
        lambda design: strandbeest.sweep({"scale": [1, 2]}),
        lambda design: strandbeest.grid({"scale": strandbeest.Between(1, 2)}),
        lambda design: strandbeest.Between("1", "2"),
        lambda design: strandbeest.Terrain("hills", 1, 1),
        lambda design: strandbeest.Terrain([[0, 1], [0]], 1, 1),
        lambda design: strandbeest.Terrain(np.zeros((2, 2)), "1", None),
        lambda design: strandbeest.check_kit(design),
    ],
)
def test_a_likely_slip_is_named(design, mistake):
    with pytest.raises(StrandbeestError, match="should be"):
        mistake(design)


def test_a_wrong_value_in_a_dictionary_is_named_by_its_key():
    with pytest.raises(StrandbeestError, match=r"values\['scale'\] = 1: should be a list"):
        strandbeest.grid({"scale": 1})


def test_numpys_own_types_are_welcome(design):
    run = strandbeest.simulate(design, seconds=np.float32(0.05), rpm=np.array([60, 30]))
    assert run.figures.seconds == pytest.approx(0.05)
    assert strandbeest.mobility(design, np.int64(4), free_base=np.False_).loops == 12
    assert strandbeest.foot_path(design, np.array(1.0)) == strandbeest.foot_path(design)
    assert strandbeest.Terrain(np.eye(2).astype(object), 9, 9).relief == 1
    assert strandbeest.load_design(None, {"legs": np.int64(12)}).legs == 12
    assert strandbeest.grid({"scale": {1, 2}, "legs": {"few": 8}.values()}).count == 2
    assert strandbeest.grid({"legs": range(8, 17, 4), "scale": np.ones(2)}).count == 6
