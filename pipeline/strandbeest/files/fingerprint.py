"""A digest of all that decides a result: its inputs, our code and the libraries' versions."""

import hashlib
import json
from functools import cache
from importlib import metadata, resources
from pathlib import Path

_PACKAGES = ("strandbeest", "strandbeest_parts", "strandbeest_templates")
_SOURCE_SUFFIXES = (".py", ".j2", ".toml", ".js", ".css")
LIBRARIES = (
    *("cadquery", "cadquery-ocp", "shapely", "trimesh", "ezdxf"),
    *("mujoco", "mujoco-core", "pybullet"),
    *("netgen-mesher", "netgen-occt", "scikit-fem", "pymetis", "meshio"),
    *("numpy", "scipy", "numba", "llvmlite", "cma", "pyarrow"),
    *("jinja2", "tomlkit", "matplotlib", "pillow"),
)
"""Those that can change a figure or a file. One that only reads an input is not among them."""


def fingerprint(*inputs: str) -> str:
    text = json.dumps([inputs, installation()])
    return hashlib.sha256(text.encode()).hexdigest()


@cache
def installation() -> dict[str, str]:
    """The version of each library that is installed, and a digest of our own code."""
    versions = {"strandbeest": _code_digest()}
    for name in LIBRARIES:
        try:
            versions[name] = metadata.version(name)
        except metadata.PackageNotFoundError:
            continue
    return versions


def differences_from(other: dict[str, str]) -> list[str]:
    """What another machine has in another version. An extra that either lacks does not count."""
    ours = installation()
    return [name for name in ours if name in other and other[name] != ours[name]]


def _code_digest() -> str:
    digest = hashlib.sha256()
    for package in _PACKAGES:
        root = Path(str(resources.files(package)))
        sources = [path for path in root.rglob("*") if path.suffix in _SOURCE_SUFFIXES]
        for path in sorted(sources, key=Path.as_posix):
            digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()
