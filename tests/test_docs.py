import inspect
import re
import shlex
import subprocess
import sys

import pytest
import strandbeest
import typer
from helpers import ROOT, cli, cli_json
from strandbeest import load_design
from strandbeest.cli import app
from strandbeest.design.write import design_values

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SNIPPETS = [
    (page.name, code)
    for page in PAGES
    for code in re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)
]


@pytest.mark.parametrize(("page", "code"), SNIPPETS, ids=[page for page, _ in SNIPPETS])
def test_each_python_example_runs(built, tmp_path, page, code):
    (tmp_path / "build").symlink_to(built)
    assert subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, check=True
    ).stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_somewhere(page):
    for target, _, anchor in (
        link.partition("#") for link in re.findall(r"\]\(([^)]+)\)", page.read_text())
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in path.read_text().lower().replace(
            ",", ""
        ), anchor


def test_every_key_is_in_the_reference():
    reference = (ROOT / "docs/design-file.md").read_text()
    for name, value in design_values(load_design()).items():
        keys = {
            "lengths": ["a"],
            "joints": [f"NAME.{key}" for key in value["k-c"]] if name == "joints" else [],
        }
        for key in keys.get(name, value) if isinstance(value, dict) else [""]:
            assert f"`{name}.{key}`".replace(".`", "`") in reference


@pytest.mark.slow
def test_the_manuals_linkage_file_passes_a_build(tmp_path):
    text, *_ = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/linkages.md").read_text(), re.DOTALL)
    (tmp_path / "mine.toml").write_text(text)
    smoke = cli_json("build", "--set", "linkage=mine.toml", cwd=tmp_path)["smoke"]
    assert smoke["passed"] and smoke["engine"] == "pybullet"


def test_the_manuals_motor_and_plastic_give_a_kit(tmp_path):
    page = (ROOT / "docs/design-file.md").read_text()
    motor, plastic = re.findall(r"```toml\n(.*?)```", page, re.DOTALL)
    (tmp_path / "motor.toml").write_text(motor)
    (tmp_path / "plastic.toml").write_text(plastic)
    changes = {"drive.motor": tmp_path / "motor.toml", "material": tmp_path / "plastic.toml"}
    design = load_design(None, changes)
    assert (design.motor.free_rpm, design.plastic.name) == (65, "asa")
    assert strandbeest.check_kit(strandbeest.make_kit(design))


def test_every_call_is_in_the_reference_with_its_own_parameters():
    reference = (ROOT / "docs/python.md").read_text()
    assert all(f"`{name}" in reference for name in strandbeest.__all__)
    for name, listed in re.findall(r"`(\w+)\((.*?)\)`", reference):
        real = inspect.signature(getattr(strandbeest, name)).parameters
        assert listed.split(", ") == [
            each for each in real if each not in ("progress", "options")
        ], name


def test_every_option_is_in_the_reference():
    reference, top = (ROOT / "docs/commands.md").read_text(), typer.main.get_command(app).commands
    shared = re.findall(
        r"--[\w-]+", reference.split("| Exit")[0] + reference.split("Ground is")[1].split("##")[0]
    )
    for name, command in (
        top | {f"gait {name}": each for name, each in top.pop("gait").commands.items()}
    ).items():
        row = next((line for line in reference.splitlines() if line.startswith(f"| `{name}")), "")
        options = [each.opts[0] for each in command.params if each.opts[0].startswith("--")]
        assert row and all(f"`{option}`" in row or option in shared for option in options), name


def commands_in(page):
    lines = re.findall(r"^    strandbeest ([a-z].*)", page.read_text(), re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines if "..." not in line]


@pytest.mark.parametrize(
    "words", [words for page in PAGES for words in commands_in(page)], ids=" ".join
)
def test_each_command_in_the_manual_parses(words):
    command = typer.main.get_command(app)
    while hasattr(command, "commands"):
        command, words = command.commands[words[0]], words[1:]
    assert command.make_context("strandbeest", list(words))


@pytest.mark.slow
def test_the_readmes_commands_run_in_order(tmp_path):
    for words in commands_in(ROOT / "README.md"):
        if words != ["optimize"]:  # it takes minutes, and has its own tests
            result = cli(*words, cwd=tmp_path)
            assert result.returncode == 0, (words, result.stderr)
