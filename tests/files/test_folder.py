import json
import multiprocessing
import os
import signal
from pathlib import Path

import pytest
from helpers import contents
from hypothesis import given
from hypothesis import strategies as st
from strandbeest import StrandbeestError
from strandbeest.files.folder import opened
from strandbeest.files.scratch import write_all

OLD = {"a.txt": b"old a", "parts/b.txt": b"old b", "gone/c.txt": b"old c"}
NEW = {"a.txt": b"new a", "parts/b.txt": b"new b", "parts/d.txt": b"new d"}
MINE = {"notes.txt": b"mine", "parts/mine.stl": b"mine too"}


def write(path, files):
    with opened(path, "build") as folder:
        folder.replace(files, "this one")


def listed(path):
    return {name: data for name, data in contents(path).items() if name != "manifest.json"}


@pytest.fixture
def out(tmp_path):
    write(tmp_path, OLD)
    for name, data in MINE.items():
        (tmp_path / name).write_bytes(data)
    return tmp_path


def test_our_stale_files_go_and_the_users_stay(out):
    write(out, NEW)
    assert listed(out) == NEW | MINE
    assert not (out / "gone").exists()


def test_a_stale_file_that_the_user_edited_stays(out):
    (out / "gone/c.txt").write_bytes(b"edited")
    write(out, NEW)
    assert (out / "gone/c.txt").read_bytes() == b"edited"


@pytest.mark.parametrize("name", ["parts/d.txt", "manifest.json"])
def test_a_users_file_is_never_overwritten(tmp_path, name):
    (tmp_path / "parts").mkdir()
    (tmp_path / name).write_bytes(b'{"files": {"mine": 1}}')
    with pytest.raises(StrandbeestError, match="in the way"):
        write(tmp_path, NEW)
    assert contents(tmp_path) == {name: b'{"files": {"mine": 1}}'}


def test_a_manifest_cannot_remove_files_outside_the_folder(tmp_path):
    write(tmp_path / "out", OLD)
    manifest = json.loads((tmp_path / "out/manifest.json").read_text())
    (tmp_path / "precious").write_bytes(OLD["a.txt"])
    manifest["files"]["../precious"] = manifest["files"]["a.txt"]
    (tmp_path / "out/manifest.json").write_text(json.dumps(manifest))
    write(tmp_path / "out", NEW)
    assert (tmp_path / "precious").exists()


def test_a_full_disk_leaves_the_old_files(out, monkeypatch):
    def write_bytes(path, data):
        if data == NEW["parts/d.txt"]:
            raise OSError(28, "No space left on device")
        with path.open("wb") as file:
            file.write(data)

    monkeypatch.setattr(Path, "write_bytes", write_bytes)
    with pytest.raises(OSError, match="No space"):
        write(out, NEW)
    assert listed(out) == OLD | MINE


def signalled_write(out, method, call, number):
    real, calls = getattr(Path, method), iter(range(100))

    def signalling(*arguments):
        if next(calls) == call:
            os.kill(os.getpid(), number)
        return real(*arguments)

    setattr(Path, method, signalling)
    write(out, NEW)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize(
    ("method", "call", "left"), [("write_bytes", 2, OLD), ("replace", 1, NEW), ("replace", 3, NEW)]
)
def test_an_interruption_leaves_one_whole_set(out, method, call, left, number):
    process = multiprocessing.get_context("fork").Process(
        target=signalled_write, args=(out, method, call, number)
    )
    process.start()
    process.join()
    assert process.exitcode != 0
    if number == signal.SIGKILL:
        with opened(out, "build") as folder:
            assert folder.holds("this one")
    assert listed(out) == left | MINE


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_file_edited_after_a_kill_survives_the_finishing(out):
    arguments = (out, "replace", 0, signal.SIGKILL)
    process = multiprocessing.get_context("fork").Process(target=signalled_write, args=arguments)
    process.start()
    process.join()
    (out / "a.txt").write_bytes(b"edited")
    with pytest.raises(StrandbeestError, match="has been changed"):
        write(out, NEW)
    assert listed(out) == NEW | MINE | {"a.txt": b"edited"}


NAMES = st.sampled_from(["a", "b", "parts/c"])
COMMANDS = st.sampled_from(["build", "stress"])


@given(
    st.lists(
        st.tuples(COMMANDS | st.just("edit"), st.sets(NAMES, min_size=1), st.sets(NAMES)),
        max_size=8,
    )
)
def test_no_order_of_commands_and_edits_loses_what_is_not_a_commands_own(tmp_path_factory, history):
    path = tmp_path_factory.mktemp("history")
    authors = {}
    for number, (author, names, inputs) in enumerate(history):
        before = listed(path)
        files = {name: f"{author} {number}".encode() for name in names}
        if author == "edit":
            write_all(path, files)
        else:
            try:
                with opened(path, author, [path / name for name in inputs]) as folder:
                    folder.replace(files)
            except StrandbeestError:
                assert listed(path) == before
                continue
            kept = {
                name: data
                for name, data in before.items()
                if authors[name] != author or name in inputs
            }
            assert listed(path) == kept | files and not kept.keys() & files.keys()
        authors |= dict.fromkeys(names, author)


def test_two_commands_cannot_share_a_folder(out):
    with opened(out, "build"), pytest.raises(StrandbeestError, match="Another command"):
        write(out, NEW)


def test_a_command_that_fails_leaves_no_new_folder_and_keeps_an_old_one(tmp_path):
    (tmp_path / "old").mkdir()
    for name in ("new", "old"):
        with pytest.raises(KeyboardInterrupt), opened(tmp_path / name, "build"):
            raise KeyboardInterrupt
    assert [path.name for path in tmp_path.iterdir()] == ["old"]
