"""It installs with no compiler, and works without PyBullet, without UTF-8 and in any folder."""

import json
import os
import subprocess
import sys

import pytest
from helpers import ROOT, cli, cli_without, contents
from PIL import Image

EXTRAS = ("geo", "cluster", "deform")
SYSTEMS = {
    "x86_64-manylinux_2_34": EXTRAS,
    "aarch64-manylinux_2_35": ("geo", "cluster"),  # Netgen has no wheel there
    "aarch64-apple-darwin": EXTRAS,
    "x86_64-pc-windows-msvc": EXTRAS,
}


def resolved(system, python, extras):
    """What an install of the pinned versions would fetch, from wheels alone."""
    command = [
        sys.executable,
        "-m",
        "uv",
        "pip",
        "compile",
        "pyproject.toml",
        "--constraint",
        "constraints.txt",
    ]
    command += ["--only-binary", ":all:", "--python-platform", system, "--python-version", python]
    command += [f"--extra={extra}" for extra in extras]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, env=environment)


@pytest.mark.slow
@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_every_library_has_a_wheel(system, python):
    result = resolved(system, python, SYSTEMS[system])
    assert result.returncode == 0, result.stderr
    assert "\nmujoco==" in result.stdout
    assert ("\npybullet==" in result.stdout) == (
        (system, python) == ("x86_64-manylinux_2_34", "3.11")
    )


@pytest.mark.slow
def test_a_library_with_no_wheel_would_be_noticed():
    result = resolved("aarch64-apple-darwin", "3.13", ["pybullet"])
    assert result.returncode != 0 and "pybullet" in result.stderr


@pytest.mark.slow
def test_without_pybullet_mujoco_judges_the_same_kit_and_says_so(built, tmp_path):
    result = cli_without("pybullet", "build", "--out", tmp_path)
    assert result.returncode == 0 and "The PyBullet stage did not run" in result.stdout
    assert "The PyBullet stage did not run" in (tmp_path / "report.html").read_text()
    assert json.loads((tmp_path / "smoke.json").read_text())["engine"] == "mujoco"
    assert contents(tmp_path / "parts") == contents(built / "parts")


@pytest.mark.slow
def test_without_pybullet_it_still_draws_and_finds_a_lizards_gait(tmp_path):
    result = cli_without("pybullet", "gait", "lizard", "--budget", 1000, "--out", tmp_path)
    assert result.returncode == 0 and "not confirmed there" in result.stdout
    assert Image.open(tmp_path / "lizard.gif").n_frames > 50


def test_asking_for_a_missing_pybullet_gives_the_line_that_installs_it():
    result = cli_without("pybullet", "simulate", "--engine", "pybullet")
    assert result.returncode == 2 and "conda install -c conda-forge pybullet" in result.stderr


@pytest.mark.parametrize(
    "arguments", [("init", "步行 → π.toml"), ("path",), ("deform", "--help"), ("path", "无.toml")]
)
def test_output_survives_cp1252(tmp_path, arguments):
    result = cli(
        *arguments, cwd=tmp_path, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, encoding="cp1252"
    )
    assert "Traceback" not in result.stderr and result.returncode == 2 * ("无.toml" in arguments)


def test_our_own_words_are_all_in_cp1252():
    for path in (ROOT / "pipeline/strandbeest/cli").rglob("*.py"):
        assert path.read_text().encode("cp1252")


@pytest.mark.slow
def test_no_file_is_opened_in_the_systems_own_encoding(tmp_path):
    command = [
        sys.executable,
        "-X",
        "warn_default_encoding",
        "-m",
        "strandbeest",
        "build",
        "--set",
        "feet.shoe=firm",
    ]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    warned = [line for line in result.stderr.splitlines() if "EncodingWarning" in line]
    assert not [line for line in warned if "site-packages" not in line]


@pytest.mark.parametrize("design", ["my designs/it's $big.toml", ""])
def test_make_passes_a_design_as_one_word(tmp_path, design):
    (tmp_path / "strandbeest").write_text('#!/bin/sh\nprintf "%s\\n" "$@"')
    (tmp_path / "strandbeest").chmod(0o755)
    command = [
        "make",
        "--silent",
        "--no-print-directory",
        "--old-file=.venv/installed",
        "build",
        f"BIN={tmp_path}",
    ]
    printed = subprocess.check_output(
        [*command, f"DESIGN={design.replace('$', '$$')}"], cwd=ROOT, text=True
    )
    assert printed.splitlines() == ["build", *filter(None, [design])]
