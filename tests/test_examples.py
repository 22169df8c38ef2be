"""The examples, run as a user would run them."""

import csv
import os
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT
from slicer import PRINTER, assert_keeps_the_printer

pytestmark = pytest.mark.slow


def run(name, folder, *arguments):
    command = [
        "sh" if name.endswith(".sh") else sys.executable,
        ROOT / "examples" / name,
        *arguments,
    ]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.check_output(command, cwd=folder, text=True, env=os.environ | {"PATH": path})


def test_the_carrier_ends_in_sliced_plates_and_a_shopping_list(tmp_path):
    assert "× M3 washer" in run("carrier.py", tmp_path, PRINTER)
    plates = list(tmp_path.glob("carrier/plates/*.3mf"))
    assert plates
    for plate in plates:
        assert_keeps_the_printer(plate.with_suffix(".gcode").read_text())


@pytest.mark.parametrize("engine", ["mujoco", "pybullet"])
def test_a_users_controller_steers_it(built, tmp_path, engine):
    (tmp_path / "build").symlink_to(built)
    assert "It arrived" in run(f"steer_in_{engine}.py", tmp_path)


def test_the_crank_study_finds_that_a_longer_crank_is_cheaper(tmp_path):
    run("crank_study.sh", tmp_path)
    rows = [
        row
        for row in csv.DictReader((tmp_path / "crank-study/walks.csv").read_text().splitlines())
        if row["status"] == "ok"
    ]
    assert len(rows) > 20 and float(rows[-1]["cost_of_transport"]) < float(
        rows[0]["cost_of_transport"]
    )
    assert (tmp_path / "crank-study/cost.png").stat().st_size > 10_000


def test_the_play_example_draws_its_plot(tmp_path):
    run("what_play_buys.py", tmp_path)
    assert (tmp_path / "what_play_buys.png").stat().st_size > 20_000


@pytest.mark.parametrize(
    ("example", "page", "rows"), [("compare_linkages", "linkages", 9), ("soft_feet", "bending", 5)]
)
def test_the_manuals_table_is_current(tmp_path, example, page, rows):
    """Its last rows are chaotic enough to differ between machines."""
    assert (
        "\n".join(run(f"{example}.py", tmp_path).splitlines()[:rows])
        in (ROOT / f"docs/{page}.md").read_text()
    )
