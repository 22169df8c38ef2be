import hashlib
import json
import re
import shutil
import subprocess
import sys
import tomllib

import pytest
from helpers import ROOT, cli, cli_json, contents
from strandbeest import build_walker
from strandbeest.build import stages
from strandbeest.files import fingerprint


class RebuiltError(Exception):
    pass


@pytest.fixture
def out(built, tmp_path):
    return shutil.copytree(built, tmp_path / "out")


@pytest.fixture
def no_stages(monkeypatch):
    def make_build(*_):
        raise RebuiltError

    monkeypatch.setattr(stages, "make_build", make_build)


def test_the_manifest_lists_every_file(built):
    files = contents(built)
    manifest = json.loads(files.pop("manifest.json"))
    assert manifest["files"] == {
        name: hashlib.sha256(data).hexdigest() for name, data in files.items()
    }


def test_building_from_the_record_gives_the_same_bytes_in_another_folder(built, tmp_path):
    summary = cli_json(
        "build", built / "design.toml", "--out", tmp_path / "else whère", cwd=tmp_path
    )
    assert contents(tmp_path / "else whère") == contents(built)
    assert summary["smoke"] == json.loads((built / "smoke.json").read_text())
    assert summary["mass_g"] > summary["printed_mass_g"] > 100


def test_an_unchanged_build_does_no_work(design, out, no_stages):
    assert build_walker(design, out)["smoke"]["passed"]


def test_a_missing_output_is_noticed(design, out, no_stages):
    (out / "parts/k.stl").unlink()
    with pytest.raises(RebuiltError):
        build_walker(design, out)


def test_changed_code_is_noticed(tmp_path, monkeypatch):
    monkeypatch.setattr(fingerprint.resources, "files", lambda _: tmp_path)
    digests = set()
    for source in ("WIDTH = 8", "WIDTH = 9"):
        (tmp_path / "link.py").write_text(source)
        digests.add(fingerprint._code_digest())
    assert len(digests) == 2


def test_every_library_is_in_the_fingerprint_unless_it_decides_nothing(monkeypatch):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = [
        each
        for name, listed in project["optional-dependencies"].items()
        if name != "dev"
        for each in listed
    ]
    libraries = {re.match(r"[\w-]+", each)[0] for each in project["dependencies"] + extras}
    plumbing = {"filelock", "lazy-loader", "loky", "psutil", "dask", "rich", "typer"}
    readers = {"pydantic", "rasterio"}
    assert libraries - set(fingerprint.LIBRARIES) == plumbing | readers
    usual = fingerprint.installation()
    monkeypatch.setattr(
        fingerprint.metadata, "version", lambda name: "99" if name == "mujoco" else usual[name]
    )
    assert fingerprint.differences_from(fingerprint.installation.__wrapped__()) == ["mujoco"]


def test_a_failed_smoke_run_leaves_the_good_build_whole(built, out, design):
    result = cli("build", "--out", out, "--set", "friction.joint_torque_nm=0.1", "--json")
    assert result.returncode == 1
    assert "stalled" in result.stderr and not json.loads(result.stdout)["smoke"]["passed"]
    assert {
        name: data for name, data in contents(out).items() if not name.startswith("failed/")
    } == contents(built)
    assert (out / "failed/model/robot.urdf").exists()
    build_walker(design, out)
    assert contents(out) == contents(built)


def test_a_missing_system_library_gets_one_line(tmp_path):
    (tmp_path / "cadquery.py").write_text(
        "raise ImportError('libGL.so.1: cannot open shared object file')"
    )
    result = cli("build", cwd=tmp_path)
    assert result.returncode == 2
    assert (
        "apt-get install libgl1" in result.stderr.splitlines()[-1]
        and "Traceback" not in result.stderr
    )


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_outside_the_checkout_builds_the_same_files(built, tmp_path, source):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
        (package,) = tmp_path.glob("*.whl")
    else:
        package = f"git+{ROOT.as_uri()}"
    subprocess.run(
        [*pip, "install", "--no-deps", "--target", tmp_path / "site", package], check=True
    )
    script = (
        "import strandbeest.cli, strandbeest_parts\n"
        "assert 'site' in strandbeest_parts.__file__\n"
        "strandbeest.cli.main()"
    )
    subprocess.run(
        [sys.executable, "-c", script, "build", "--out", "../out"],
        cwd=tmp_path / "site",
        check=True,
    )
    assert contents(tmp_path / "out").keys() == contents(built).keys()
    if (
        source == "wheel"
    ):  # a git install holds the last commit, which may be behind the working tree
        assert contents(tmp_path / "out") == contents(built)
