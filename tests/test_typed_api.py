"""Type checkers see the real API, and a result is both typed and indexed."""

import inspect
import json
import re
import subprocess
import sys
from typing import Any, get_type_hints

import pytest
import strandbeest
from helpers import ROOT, contents
from strandbeest import StrandbeestError, build_walker

CALLS = [name for name in strandbeest.__all__ if inspect.isfunction(getattr(strandbeest, name))]
PROGRAM = """\
import strandbeest

design = strandbeest.load_design()
distance: float = strandbeest.simulate(design, seconds=2).figures.distance_m
passed: bool = strandbeest.build_walker(design).smoke.passed
indexed = strandbeest.build_walker(design)["smoke"]["passed"]
strandbeest.simulat(design)  # wrong
strandbeest.simulate(design, seconds="2")  # wrong
strandbeest.simulate(design).figures.distance  # wrong
strandbeest.build_walker(design).smoke.pased  # wrong
strandbeest.stress(design).safety  # wrong
strandbeest.sweep(strandbeest.grid({"scale": [1]}), job=2)  # wrong
"""


@pytest.mark.slow
def test_mypy_finds_each_slip_in_a_users_program_and_nothing_else(tmp_path):
    (tmp_path / "mine.py").write_text(PROGRAM)
    command = [sys.executable, "-m", "mypy", f"--cache-dir={ROOT / '.mypy_cache'}"]
    output = subprocess.run(
        [*command, tmp_path / "mine.py"], cwd=ROOT, capture_output=True, text=True
    ).stdout
    found = {int(line) for line in re.findall(r"mine\.py:(\d+): error", output)}
    lines = enumerate(PROGRAM.splitlines(), 1)
    assert found == {number for number, line in lines if line.endswith("# wrong")}, output


def test_the_package_tells_type_checkers_to_read_it():
    assert (ROOT / "pipeline/strandbeest/py.typed").exists()


@pytest.mark.parametrize("name", CALLS)
def test_a_call_has_a_real_signature_and_says_what_it_takes_and_gives(name):
    call = getattr(strandbeest, name)
    hints = get_type_hints(call)
    assert hints["return"] not in (Any, dict[str, Any])
    for key, parameter in inspect.signature(call).parameters.items():
        assert parameter.kind is not parameter.VAR_KEYWORD and key in hints
        assert re.search(rf"^\s+{key}: ", call.__doc__, re.MULTILINE), key
    assert ("Returns:" in call.__doc__) == (hints["return"] is not type(None))


def test_a_build_is_typed_indexed_and_written_only_when_asked(design, built, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    build = build_walker(design, out=None)
    assert not list(tmp_path.iterdir())
    assert build.smoke.distance_m == build["smoke"]["distance_m"] > 0.3
    assert build.bom[0].quantity == build["bom"][0]["quantity"]
    assert json.loads(json.dumps(build)) == json.loads((built / "summary.json").read_text())

    build.write("kit")
    assert contents(tmp_path / "kit") == contents(built)
    unchanged = build_walker(design, "kit")
    assert unchanged == build
    unchanged.write("copy")
    assert contents(tmp_path / "copy") == contents(built)
    (tmp_path / "kit/bom.csv").write_text("with my prices")
    with pytest.raises(StrandbeestError, match=r"bom\.csv"):
        build.write("kit")
    with pytest.raises(StrandbeestError, match="has changed or gone"):
        unchanged.write("another")
    assert (tmp_path / "kit/bom.csv").read_text() == "with my prices"
