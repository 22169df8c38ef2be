"""The engines by name. Each is imported only when it is asked for."""

from importlib import import_module

from strandbeest.errors import ArgumentError, suggest
from strandbeest.sim.engines.contract import Engine

ENGINES = {
    "mujoco": ("mujoco", "MujocoEngine"),
    "pybullet": ("bullet.engine", "PybulletEngine"),
    "reduced": ("reduced.engine", "ReducedEngine"),
}


def engine_named(name: str) -> type[Engine]:
    name = name.strip().lower()
    if name not in ENGINES:
        raise ArgumentError.of("engine", name, f"is not available. {suggest(name, ENGINES)}")
    module, kind = ENGINES[name]
    return getattr(import_module(f"strandbeest.sim.engines.{module}"), kind)
