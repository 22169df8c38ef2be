import re
import subprocess
import sys

import pytest
from helpers import ROOT
from strandbeest import check_kit, load_design, make_kit
from strandbeest.design.write import design_values

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SNIPPETS = [
    (page.name, code) for page in PAGES for code in re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)
]


@pytest.mark.parametrize(("page", "code"), SNIPPETS, ids=[page for page, _ in SNIPPETS])
def test_each_python_example_runs(built, tmp_path, page, code):
    (tmp_path / "build").symlink_to(built)
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, check=True).stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_somewhere(page):
    for target, _, anchor in (link.partition("#") for link in re.findall(r"\]\(([^)]+)\)", page.read_text())):
        path = page.parent / target if target else page
        assert path.exists(), target
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in path.read_text().lower(), anchor


def test_every_key_is_in_the_reference():
    reference = (ROOT / "docs/design-file.md").read_text()
    for name, value in design_values(load_design()).items():
        keys = {"lengths": ["a"], "joints": [f"NAME.{key}" for key in value["k-c"]] if name == "joints" else []}
        for key in keys.get(name, value) if isinstance(value, dict) else [""]:
            assert f"`{name}.{key}`".replace(".`", "`") in reference


def test_the_manuals_linkage_file_makes_a_kit(tmp_path):
    (text,) = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/linkages.md").read_text(), re.DOTALL)
    (tmp_path / "mine.toml").write_text(text)
    assert check_kit(make_kit(load_design(None, {"linkage": str(tmp_path / "mine.toml")})))


@pytest.mark.slow
def test_the_play_example_draws_its_plot(tmp_path):
    subprocess.run([sys.executable, ROOT / "examples/what_play_buys.py"], cwd=tmp_path, check=True)
    assert (tmp_path / "what_play_buys.png").stat().st_size > 20_000
