import io
import re
from xml.etree import ElementTree

import ezdxf
import numpy as np
import pytest
import shapely
from ezdxf.path import make_path
from helpers import changed
from strandbeest import make_kit
from strandbeest.kit.export.flat import flat_files
from strandbeest_parts.family import Family


def dxf_shape(data):
    drawing = ezdxf.read(io.StringIO(data.decode()))
    assert drawing.units == ezdxf.units.MM and not drawing.audit().has_errors
    *holes, rim = (
        shapely.Polygon([p.vec2 for p in make_path(each).flattening(1e-3)])
        for each in drawing.modelspace()
    )
    return rim.difference(shapely.union_all(holes))


@pytest.mark.parametrize("kerf", [0, 0.2])
def test_a_cut_link_comes_out_at_its_true_size(kerf):
    kit = make_kit(changed(f"cut.kerf={kerf}"))
    files = flat_files(kit)
    for part in (part for part in kit.quantities if part.family is Family.LINK):
        left_over, wanted = (
            dxf_shape(files[f"flat/{part.name}.dxf"]).buffer(-kerf / 2),
            part.sections()[0].outline,
        )
        shift = np.subtract(wanted.centroid.coords[0], left_over.centroid.coords[0])
        assert shapely.affinity.translate(left_over, *shift).hausdorff_distance(wanted) < 0.03
    svg = ElementTree.fromstring(files["flat/f.svg"])
    first, second = (
        [float(each.get(name)) for name in ("cx", "r")] for each in svg.findall(".//{*}circle")
    )
    assert (abs(first[0] - second[0]), 2 * first[1] + kerf) == pytest.approx((39.4, 3.2), abs=0.005)
    assert svg.get("viewBox").split()[2:] == [
        re.fullmatch(r"(\d+)mm", svg.get(side))[1] for side in ("width", "height")
    ]
