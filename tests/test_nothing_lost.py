"""No command destroys its input, another command's output or a file that the user changed."""

import json
import shutil
from dataclasses import replace

import cadquery as cq
import pytest
import strandbeest
import strandbeest.cli
from helpers import ROOT, changed, cli, cli_json, contents
from strandbeest import Build, StrandbeestError, build_walker, load_design
from strandbeest.build import stages
from strandbeest.build.result import settled_keys
from strandbeest.files.file import OutputFile
from strandbeest.files.folder import OutputFolder, opened


def no_work(stage, done):
    pytest.fail(f"It began the work: {stage}")


COMMANDS = {
    "build": lambda design, out: build_walker(design, out, no_work),
    "stress": lambda design, out: strandbeest.stress(design, out, progress=no_work),
    "optimize": lambda design, out: strandbeest.optimize(design, out, progress=no_work),
    "gait walker": lambda design, out: strandbeest.walker_gait(design, out, progress=no_work),
    "gait lizard": lambda design, out: strandbeest.lizard_gait(out, progress=no_work),
}
FILES = {
    "build": ["bom.csv", "design.toml", "summary.json"],
    "stress": ["stress.html", "summary.json"],
    "optimize": ["best.toml", "front.csv", "summary.json", "viewer.html"],
    "gait walker": ["best.toml", "summary.json", "viewer.html"],
    "gait lizard": ["lizard.xml", "summary.json", "viewer.html"],
}


def written_by(command, path, released=False):
    with opened(path, command) as folder:
        folder.replace(dict.fromkeys(FILES[command], b"scale = 1.1"))
    if released:
        manifest = json.loads((path / "manifest.json").read_text())
        del manifest["command"]
        (path / "manifest.json").write_text(json.dumps(manifest))


def assert_refused(command, design, path, cause):
    before = contents(path)
    with pytest.raises(StrandbeestError, match=cause):
        COMMANDS[command](design, path)
    assert contents(path) == before


@pytest.mark.parametrize("released", [False, True], ids=["now", "0.1.0"])
@pytest.mark.parametrize("first", COMMANDS)
def test_a_folder_is_its_own_commands_alone(design, tmp_path, first, released):
    written_by(first, tmp_path, released)
    for second in COMMANDS.keys() - {first}:
        assert_refused(second, design, tmp_path, f"results of `{first}`")
    with opened(tmp_path, first) as folder:
        folder.replace({"summary.json": b"again"})
    assert contents(tmp_path).keys() == {"summary.json", "manifest.json"}


@pytest.mark.parametrize("released", [False, True], ids=["now", "0.1.0"])
@pytest.mark.parametrize("command", COMMANDS)
def test_an_edited_result_stops_its_command_before_any_work(design, tmp_path, command, released):
    for name in FILES[command]:
        written_by(command, tmp_path / name, released)
        (tmp_path / name / name).write_text("# my notes")
        assert_refused(command, design, tmp_path / name, f"{name} has been (changed|edited)")


@pytest.mark.parametrize("command", COMMANDS)
def test_a_users_file_in_the_way_stops_a_command_before_any_work(design, tmp_path, command):
    (tmp_path / "summary.json").write_text("mine")
    assert_refused(command, design, tmp_path, "in the way")


@pytest.mark.parametrize("command", ["optimize", "gait walker"])
@pytest.mark.parametrize("second", ["build", "the same"])
def test_a_result_cannot_be_its_own_input(tmp_path, command, second):
    written_by(command, tmp_path)
    second = command if second == "the same" else second
    assert_refused(second, load_design(tmp_path / "best.toml"), tmp_path, "being read|results of")


@pytest.fixture
def quick_builds(monkeypatch, built, design):
    """A build's handling of its folder, without the work."""
    usual = Build.read(OutputFolder(built, "build", ()), design)

    def make_build(kit, progress):
        return replace(
            usual,
            design=kit.design,
            settled=settled_keys(kit.design),
            files={"bom.csv": str(kit.design.file.scale).encode()},
            passed=kit.design.rpm != 13,
        )

    monkeypatch.setattr(stages, "make_build", make_build)


@pytest.mark.parametrize(
    "name", ["parts/k.stl", "plates/pla-2.3mf", "model/meshes/nut-m3.obj", "flat"]
)
def test_a_users_file_with_a_parts_name_is_found_before_the_parts_are_made(
    tmp_path, name, monkeypatch
):
    monkeypatch.setattr(stages, "make_build", no_work)
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(StrandbeestError, match="in the way"):
        build_walker(load_design(), tmp_path)


def test_editing_a_builds_design_and_building_from_it_just_works(design, tmp_path, quick_builds):
    build_walker(design, tmp_path)
    record = tmp_path / "design.toml"
    for scale in (1.2, 1.3):
        text = record.read_text().replace("scale = ", f"scale = {scale}  # mine, and not ")
        record.write_text(text)
        build_walker(load_design(record), tmp_path)
        assert (record.read_text(), (tmp_path / "bom.csv").read_text()) == (text, str(scale))
    stages = []
    build_walker(load_design(record), tmp_path, lambda stage, _: stages.append(stage))
    assert stages == ["Already up to date"]
    assert_refused("build", design, tmp_path, "design.toml has been edited")


@pytest.mark.parametrize(
    "change", [{"scale": 1.2}, {"linkage": "klann"}, {"linkage": "six_bar.toml"}]
)
def test_a_change_on_top_keeps_the_inputs_and_records_what_was_built(
    tmp_path, quick_builds, change, monkeypatch
):
    monkeypatch.chdir(ROOT / "tests/data")
    shutil.copy(ROOT / "tests/data/linkages/pivot-named-bowtie.toml", tmp_path / "mine.toml")
    out = tmp_path / "out"
    build_walker(changed(f"linkage={tmp_path / 'mine.toml'}"), out)
    inputs = {name: (out / name).read_bytes() for name in ("design.toml", "linkage.toml")}
    (out / "design.toml").write_bytes(b'linkage = "linkage.toml"')
    inputs["design.toml"] = b'linkage = "linkage.toml"'
    design = load_design(out / "design.toml", change)
    build_walker(design, out)
    assert inputs.items() <= contents(out).items()
    recorded = load_design(out / "design-as-built.toml")
    assert (recorded.lengths, recorded.linkage) == (design.lengths, design.linkage)


def test_a_design_that_was_mended_among_the_failed_files_stays(design, tmp_path, quick_builds):
    build_walker(changed("drive.rpm=13"), tmp_path)
    mended = tmp_path / "failed/design.toml"
    mended.write_text("scale = 1.1")
    for each in (load_design(mended), changed("drive.rpm=13"), design):
        build_walker(each, tmp_path)
        assert mended.read_text() == "scale = 1.1"
    assert contents(tmp_path / "failed").keys() == {"design.toml"}


@pytest.mark.parametrize(
    "command",
    [
        "terrain bumps --out it.csv",
        "terrain bumps --plot it.png",
        "simulate --seconds 0.1 --csv it.csv",
        "sweep --vary scale=1,2 --out it.csv",
    ],
)
def test_one_file_is_replaced_only_by_its_own_command_and_only_if_unchanged(
    tmp_path, command, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    words = command.split()
    path = tmp_path / words[-1]

    def run():
        strandbeest.cli.app(words, standalone_mode=False)

    run()
    run()
    for data, author, cause in (
        (b"edited", None, "changed"),
        (b"other", "deform", "written by `deform`"),
    ):
        if author:
            path.unlink()
            OutputFile(path, author).write(data)
        path.write_bytes(data)
        with pytest.raises(StrandbeestError, match=cause):
            run()
        assert path.read_bytes() == data


def test_a_file_that_is_named_but_is_a_builds_stays(built, tmp_path):
    out = shutil.copytree(built, tmp_path / "out")
    result = cli("simulate", "--viewer", out / "report.html")
    assert (
        result.returncode == 2 and "no record" in result.stderr and "Walking" not in result.stderr
    )
    assert contents(out) == contents(built)


def test_an_input_is_known_under_another_name(tmp_path):
    cli_json("sweep", "--vary", "scale=1,2", cwd=tmp_path)
    (tmp_path / "same.csv").hardlink_to(tmp_path / "sweep.csv")
    assert "being read" in cli("sweep", "--designs", "same.csv", cwd=tmp_path).stderr


def test_an_empty_file_holds_no_work(tmp_path):
    (tmp_path / "empty.csv").touch()
    OutputFile(tmp_path / "empty.csv", "sweep").write(b"rows")
    assert contents(tmp_path) == {"empty.csv": b"rows"}


def test_bending_keeps_a_picture_that_nobody_named(tmp_path):
    (tmp_path / "bracket.png").write_bytes(b"a photograph")
    solid = cq.Solid.makeBox(9, 9, 9)
    with pytest.raises(StrandbeestError, match=r"bracket\.png exists"):
        strandbeest.bend(
            solid, "pla", [[1, 0, 0, 1, 0, 0]], out=tmp_path / "bracket.vtu", progress=no_work
        )
    assert contents(tmp_path) == {"bracket.png": b"a photograph"}


def test_a_build_sweep_keeps_an_edited_kit_and_a_builds(design, tmp_path):
    for number, (author, cause) in enumerate(
        (("sweep", "has been changed"), ("build", "results of `build`"))
    ):
        kit = tmp_path / f"{number}-kits/00002"
        with opened(kit, author) as folder:
            folder.replace({"parts/k.stl": b"as written"})
        (kit / "parts/k.stl").write_bytes(b"edited")
        with pytest.raises(StrandbeestError, match=cause):
            designs = strandbeest.grid({"scale": [1, 1.1]})
            strandbeest.sweep(
                designs, design, "build", out=tmp_path / f"{number}.csv", progress=no_work
            )


def test_a_broken_link_is_not_replaced(tmp_path):
    (tmp_path / "walk.csv").symlink_to(tmp_path / "unplugged/walk.csv")
    with pytest.raises(StrandbeestError, match="broken link"):
        OutputFile(tmp_path / "walk.csv", "simulate").write(b"time")
    assert (tmp_path / "walk.csv").is_symlink()
