"""stress.html: the walker in the report's viewer, with its links coloured by stress."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.deform.links.link import PrintedLink
from strandbeest.deform.stress.result import Stress
from strandbeest.kit.export.solids import make_solids
from strandbeest.kit.kit import Kit
from strandbeest.report.pages import page
from strandbeest.report.scene import Map, scene_of
from strandbeest.report.stress_maps import stress_plot
from strandbeest.robot.robot import Mesh
from strandbeest.robot.walker.skeleton import M_PER_MM
from strandbeest.robot.walker.walker import solid_robot
from strandbeest.sim.rollout import Rollout

_TITLES = {"walking": "Peak stress in the walk", "stalled": "Peak stress with a stalled motor"}


def stress_html(
    kit: Kit,
    rollout: Rollout,
    links: Mapping[str, PrintedLink],
    maps: Mapping[str, Mapping[str, Floats]],
    summary: Stress,
) -> bytes:
    """`maps` holds each loading's stress at each link's surface vertices."""
    surfaces = {
        name: Mesh(
            link.mesh.points[link.surface], np.searchsorted(link.surface, link.mesh.triangles)
        )
        for name, link in links.items()
    }
    robot = solid_robot(kit, make_solids(kit))
    robot = replace(
        robot,
        meshes=robot.meshes
        | {name: Mesh(each.vertices * M_PER_MM, each.faces) for name, each in surfaces.items()},
    )
    titles = {
        kind: _TITLES[kind] + ("" if summary[kind]["valid"] else " (outside the model's range)")
        for kind in maps
    }
    return page(
        "stress",
        title=f"{kit.design.linkage.title} walker: link stress",
        design=kit.design,
        material=next(iter(links.values())).material,
        summary=summary,
        scene=scene_of(
            rollout, robot, tuple(Map(titles[kind], "MPa", values) for kind, values in maps.items())
        ),
        plots={kind: stress_plot(surfaces, values) for kind, values in maps.items()},
    )
