"""From Jansen's holy numbers to a printable walking machine, its robot model and a simulation.

Each name loads on first use, so importing the package costs nothing.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "Between": "search.sweep.designs",
    "grid": "search.sweep.designs",
    "sample": "search.sweep.designs",
    "table": "search.sweep.designs",
    "sweep": "search.sweep.sweep",
    "sweep_to_file": "search.sweep.sweep",
    "tolerance": "search.tolerance",
    "stress": "deform.stress.stress",
    "bend": "deform.bend",
    "optimize": "search.optimize.optimize",
    "lizard_gait": "search.gait.lizard",
    "walker_gait": "search.gait.walker",
    "Design": "design.design",
    "StrandbeestError": "errors",
    "build_walker": "build",
    "check_kit": "kit.assemble",
    "foot_path": "design.analyse",
    "load_design": "design.load",
    "load_pybullet": "sim.engines.bullet.walker",
    "make_kit": "kit.assemble",
    "mobility": "design.analyse",
    "climb": "sim.climb",
    "Terrain": "sim.terrain.grid",
    "load_terrain": "sim.terrain.load",
    "simulate": "sim.simulate",
    "write_animation": "report.run_files",
    "write_plot": "report.run_files",
    "write_trajectory": "report.run_files",
    "write_viewer": "report.run_files",
    "write_starter": "design.write",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'strandbeest' has no attribute '{name}'")
    return getattr(import_module(f"strandbeest.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
