import os
import signal

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from filelock import FileLock
from hypothesis import settings
from strandbeest import build_walker, load_design, make_kit

signal.signal(
    signal.SIGINT, signal.default_int_handler
)  # a background job starts with Ctrl-C ignored
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def design():
    return load_design()


@pytest.fixture(scope="session")
def kit(design):
    return make_kit(design)


@pytest.fixture(scope="session")
def made(kit):
    from strandbeest.kit.export.solids import make_solids

    return make_solids(kit)


@pytest.fixture(scope="session")
def built(design, tmp_path_factory):
    """The default build, made once for all workers. Copy it before changing it."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared
    with FileLock(shared / "built.lock"):
        if not (shared / "built" / "manifest.json").exists():
            build_walker(design, shared / "built")
    return shared / "built"
