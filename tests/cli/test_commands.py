import shutil
import subprocess
import sys

import pytest
from helpers import cli, cli_json


def test_init_then_path(tmp_path):
    assert cli("init", "--set", "scale=2", cwd=tmp_path).returncode == 0
    figures = cli_json("path", "design.toml", "--band", 2, cwd=tmp_path)
    assert (figures["width_mm"], figures["stance_fraction"]) == pytest.approx((2 * 67.908, 0.431), abs=2e-3)
    assert figures["lengths"]["m"] == 30
    assert "135.82 mm wide" in cli("path", "design.toml", cwd=tmp_path).stdout


def test_mobility_names_the_loops_that_would_bind():
    assert cli_json("mobility", "--legs", 4, "--cranks", 1, "--base", "fixed", "--cylindrical", 0)["constraints"] == 60
    assert "8 × frame-crank, crank-k, k-c, frame-c" in cli("mobility", "--set", "joints.k-c.axial_play=0").stdout


@pytest.mark.parametrize(
    "arguments",
    [
        ("build", "--set", "scale=nan"),
        ("build", "--set", "joints.default.clearance=loose"),
        ("build", "--set", "scale=6"),
        ("build", "missing.toml"),
        ("build", "--out", "/dev/null/out"),
        ("path", "--band", "nan"),
        ("mobility", "--legs", "-3"),
    ],
)
def test_bad_input_exits_with_2_and_writes_nothing(tmp_path, arguments):
    result = cli(*arguments, "--json", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
    assert "Error: " in result.stderr and "Traceback" not in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("command", ["--help", "path", "mobility", "build"])
def test_quick_commands_load_no_heavy_library(built, tmp_path, command):
    shutil.copytree(built, tmp_path / "build")
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "strandbeest", command], cwd=tmp_path, capture_output=True, text=True
    )
    loaded = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 0 and "typer" in loaded
    assert not loaded & {"cadquery", "numba", "pybullet", "mujoco", "scipy", "matplotlib", "shapely"}
