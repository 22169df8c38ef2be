"""A digest of everything that decides a result: its inputs, our code, and the libraries' versions."""

import hashlib
from functools import cache
from importlib import metadata, resources
from pathlib import Path

_PACKAGES = ("strandbeest", "strandbeest_parts", "strandbeest_templates")
_LIBRARIES = (
    "cadquery",
    "cadquery-ocp",
    "cma",
    "ezdxf",
    "jinja2",
    "matplotlib",
    "numba",
    "numpy",
    "pybullet",
    "scipy",
    "shapely",
    "trimesh",
)


def fingerprint(*inputs: str) -> str:
    return hashlib.sha256("\0".join([*inputs, _installation()]).encode()).hexdigest()


@cache
def _installation() -> str:
    digest = hashlib.sha256(" ".join(map(metadata.version, _LIBRARIES)).encode())
    for package in _PACKAGES:
        for path in sorted(Path(str(resources.files(package))).rglob("*")):
            if path.suffix in (".py", ".j2", ".toml", ".js", ".css"):
                digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()
