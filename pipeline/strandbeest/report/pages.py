"""Rendering a page as one HTML file that needs no network."""

import base64
from importlib import resources
from typing import Any

from matplotlib.figure import Figure
from strandbeest_templates import environment

from strandbeest.report.plots import plot_bytes
from strandbeest.report.scene import scene_of
from strandbeest.robot.robot import Robot
from strandbeest.sim.rollout import Rollout


def page(name: str, **values: Any) -> bytes:
    templates = environment(
        picture=_picture, module=_module, percent=_percent, thousandths=_thousandths
    )
    return templates.get_template(f"pages/{name}.html.j2").render(values).encode()


def run_page(
    title: str, rollout: Rollout, robot: Robot, figures: dict[str, str], plot: Figure | None = None
) -> bytes:
    """The viewer, above some figures. `robot` is the rollout's, with meshes to show."""
    return page(
        "run",
        title=title,
        engine=rollout.engine,
        scene=scene_of(rollout, robot),
        figures=figures,
        plot=plot,
    )


def _picture(figure: Figure, kind: str = "svg") -> str:
    return _data_url(
        "image/svg+xml" if kind == "svg" else f"image/{kind}", plot_bytes(figure, kind)
    )


def _module(name: str) -> str:
    return _data_url(
        "text/javascript", resources.files("strandbeest_templates").joinpath(name).read_bytes()
    )


def _data_url(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def _percent(share: float) -> str:
    return f"{share:.0%}"


def _thousandths(value: float, places: int = 1) -> str:
    return f"{value * 1000:.{places}f}"
