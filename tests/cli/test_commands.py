import shutil
import subprocess
import sys

import numpy as np
import pytest
from helpers import cli, cli_json
from PIL import Image, ImageSequence


def test_init_then_path(tmp_path):
    assert cli("init", "--set", "scale=2", cwd=tmp_path).returncode == 0
    figures = cli_json("path", "design.toml", "--band", 2, cwd=tmp_path)
    assert (figures["width_mm"], figures["stance_fraction"]) == pytest.approx(
        (2 * 67.908, 0.431), abs=2e-3
    )
    assert figures["lengths"]["m"] == 30
    assert "135.82 mm wide" in cli("path", "design.toml", cwd=tmp_path).stdout


def test_mobility_names_the_loops_that_would_bind():
    assert (
        cli_json("mobility", "--legs", 4, "--cranks", 1, "--base", "fixed", "--cylindrical", 0)[
            "constraints"
        ]
        == 60
    )
    assert (
        "8 × frame-crank, crank-k, k-c, frame-c"
        in cli("mobility", "--set", "joints.k-c.axial_play=0").stdout
    )


@pytest.mark.parametrize(
    "arguments",
    [
        ("build", "--set", "scale=nan"),
        ("build", "--set", "joints.default.clearance=loose"),
        ("build", "--set", "scale=6"),
        ("build", "missing.toml"),
        ("build", "--out", "/dev/null/out"),
        ("path", "--band", "nan"),
        ("simulate", "--step", "0.1"),
        ("simulate", "--rpm", "fast"),
        ("simulate", "--plot", "run.doc"),
        ("terrain", "missing.stl"),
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
        [sys.executable, "-X", "importtime", "-m", "strandbeest", command],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    loaded = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 0 and "typer" in loaded
    assert not loaded & {
        "cadquery",
        "numba",
        "pybullet",
        "mujoco",
        "scipy",
        "matplotlib",
        "shapely",
        "skfem",
    }


@pytest.mark.slow
def test_terrain_then_simulate_with_every_output(tmp_path):
    assert (
        cli_json(
            "terrain", "bumps", "--relief", 8, "--out", "g.csv", "--plot", "g.png", cwd=tmp_path
        )["relief_mm"]
        == 8
    )
    files = ("--csv", "run.csv", "--plot", "run.png", "--animation", "run.gif")
    figures = cli_json(
        "simulate", "--terrain", "g.csv", "--seconds", 0.4, "--rpm", "60,50", *files, cwd=tmp_path
    )
    trajectory = np.genfromtxt(tmp_path / "run.csv", delimiter=",", names=True)
    assert np.hypot(
        *(trajectory[k][-1] - trajectory[k][0] for k in ("x_m", "y_m"))
    ) == pytest.approx(figures["distance_m"], abs=1e-6)
    assert trajectory["left_crank_deg"][-1] > 1.1 * trajectory["right_crank_deg"][-1] > 100
    first, *_, last = (
        np.array(frame.convert("RGB"))
        for frame in ImageSequence.Iterator(Image.open(tmp_path / "run.gif"))
    )
    assert (first != last).any(axis=2).mean() > 0.1, "the picture moves"
    assert Image.open(tmp_path / "run.png").size[0] > 1000
    assert cli("terrain", "g.csv", "--out", "g.csv", cwd=tmp_path).returncode == 2
