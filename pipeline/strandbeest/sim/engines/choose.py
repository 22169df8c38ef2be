"""The engines by name. Each is imported only when it is asked for."""

from importlib import import_module
from typing import NamedTuple

from strandbeest.errors import ArgumentError, suggest
from strandbeest.sim.engines.contract import Engine


class _Place(NamedTuple):
    module: str
    class_name: str


ENGINES = {
    "mujoco": _Place(module="mujoco.engine", class_name="MujocoEngine"),
    "pybullet": _Place(module="bullet.engine", class_name="PybulletEngine"),
    "reduced": _Place(module="reduced.engine", class_name="ReducedEngine"),
}


def engine_named(name: str) -> type[Engine]:
    name = name.strip().lower()
    if name not in ENGINES:
        raise ArgumentError.of("engine", name, f"is not available. {suggest(name, ENGINES)}")
    place = ENGINES[name]
    module = import_module(f"strandbeest.sim.engines.{place.module}")
    return getattr(module, place.class_name)
