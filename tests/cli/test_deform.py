import json

import cadquery as cq
import meshio
import pytest
from helpers import cli, cli_json, cli_without
from PIL import Image

HELD = ("--wall", "0.001,0,0,1,0,0")


@pytest.fixture
def beam(tmp_path):
    cq.exporters.export(cq.Solid.makeBox(100, 8, 4), str(tmp_path / "my béam.step"))
    return tmp_path / "my béam.step"


@pytest.mark.slow
def test_deform_bends_a_step_file_and_writes_it_for_paraview(beam, tmp_path):
    figures = cli_json("deform", beam, *HELD, "--material", "PETG", "--gravity", cwd=tmp_path)
    assert figures["max_displacement_mm"] == pytest.approx(
        1.5 * 1270e-9 * 9.81 * 100**4 / (1500 * 16), rel=0.03
    )
    written = meshio.read(tmp_path / "deformed.vtu")
    assert -written.point_data["displacement_mm"][:, 2].min() == pytest.approx(
        figures["max_displacement_mm"], rel=1e-3
    )
    assert (
        written.cells[0].type == "tetra10" and Image.open(tmp_path / "deformed.png").size[0] > 500
    )
    broken = cli("deform", beam, *HELD, "--force-density", "6e8,0,0", "--json", cwd=tmp_path)
    assert (
        broken.returncode == 1
        and not json.loads(broken.stdout)["valid"]
        and "strength" in broken.stderr
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ((), "Nothing holds"),
        (("--wall", "0,0,0,1,0,0"), "only what is behind it"),
        (("--wall", "1,0,0"), "6 numbers"),
        ((*HELD, "--material", "100,0.7,1000"), "poisson_ratio"),
        ((*HELD, "--resolution", "0.05"), "limit"),
    ],
)
def test_bad_input_to_deform_is_named(beam, tmp_path, options, message):
    result = cli("deform", beam, *options, "--json", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "") and message in result.stderr
    assert list(tmp_path.iterdir()) == [beam]


@pytest.mark.slow
def test_a_truncated_step_file_is_named(beam):
    beam.write_bytes(beam.read_bytes()[:3000])
    result = cli("deform", beam, *HELD, "--json")
    assert (result.returncode, result.stdout) == (2, "") and "truncated" in result.stderr


def test_without_the_extra_the_line_that_installs_it_is_printed(tmp_path):
    result = cli_without("skfem", "stress", cwd=tmp_path)
    assert result.returncode == 2 and "pip install" in result.stderr and "[deform]" in result.stderr
