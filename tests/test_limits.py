"""Just past each stated limit of size, the refusal comes before a cap on memory or CPU time."""

import resource

import pytest
from helpers import cli

pytestmark = pytest.mark.slow


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


@pytest.mark.parametrize(
    ("arguments", "megabytes", "limit"),
    [
        ("path big.toml", 2, "1 MB"),
        ("path --set linkage=big.toml", 2, "1 MB"),
        ("terrain big.stl", 401, "400 MB"),
        ("terrain big.csv", 251, "250 MB"),
        ("sweep --designs big.csv", 51, "50 MB"),
        ("optimize --fit big.csv", 51, "50 MB"),
        ("deform big.step --wall 1,0,0,1,0,0", 51, "50 MB"),
        ("terrain bumps --grid 2001", 0, "2000"),
        ("simulate --seconds 601", 0, "600"),
        ("mobility --legs 65", 0, "64"),
        ("tolerance --samples 2000001", 0, "2000000"),
        ("sweep --vary scale=1:2:100000000 --vary lengths.m=13:15:100000000", 0, "limit"),
        ("sweep --vary scale=1:2:100000000 --measure walk", 0, "limit"),
        ("sweep --vary scale=1:2:99999 --vary lengths.m=13:15:99999", 0, "limit"),
    ],
)
def test_past_a_limit_it_is_refused(tmp_path, arguments, megabytes, limit):
    for name in (word.split("=")[-1] for word in arguments.split() if "big." in word):
        with (tmp_path / name).open("wb") as file:
            file.truncate(megabytes * 10**6)
    result = cli(*arguments.split(), cwd=tmp_path, preexec_fn=capped)
    assert result.returncode == 2 and limit in result.stderr, result.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        "terrain bumps --grid 2000",
        "mobility --legs 64",
        "tolerance --samples 2000000",
        "simulate --engine reduced --seconds 600",
    ],
)
def test_at_a_limit_it_works(tmp_path, arguments):
    result = cli(*arguments.split(), cwd=tmp_path, preexec_fn=capped)
    assert result.returncode == 0, result.stderr
