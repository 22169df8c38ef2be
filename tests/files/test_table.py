"""The table reader, through the designs of a sweep and the points of a fit."""

import pytest
from helpers import ROOT
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.text import Text
from strandbeest import StrandbeestError, sweep
from strandbeest.search.optimize.points import read_points
from strandbeest.search.sweep import plot
from strandbeest.search.sweep.design_table import read_table
from strandbeest.search.sweep.designs import grid, table

DATA = ROOT / "tests/data/tables"
PATH = [[-30, 0], [0, -1], [30, 0], [0, 20]]


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "table.csv").write_bytes(text.encode())
        return tmp_path / "table.csv"

    return save


@pytest.mark.parametrize("name", ["fit-y-first.csv", "fit-with-time.csv"])
def test_points_go_by_name(name):
    assert read_points(DATA / name) == PATH


@pytest.mark.parametrize(
    "text",
    [
        "1.5,2\n3,4\n",
        "My path\nx;y\n1,5;2\n\n3;4\n",
        "Path, 2026\nx,y\n1.5,2\n,\n3,4\n",
        "forward,up\n1.5,2\n3,4\n",
        "time,forward,up\n0,1.5,2\n1,3,4\n",
        ",0,1\n0,1.5,2\n1,3,4\n",
        ",Foot_Y_mm,Foot_X_mm,note\n0,2,1.5,lift\n1,4,3,\n",
        "x (cm),y (cm)\n0.15,0.2\n0.3,0.4\n",
        "y,x\nm,mm\n0.002,1.5\n0.004,3\n",
        "x in mm,y of foot\n-,-\n1.5,2\n3,4\n",
        'x,y,note\n1.5,2,"two\nlines"\n3,4,\n',
        "# x y\n1.5 2\n3   4\n",
        "1,5 2\n3 4\n",
        'x,y\n"1,5","2"\n"3","4"\n',
        ",,\n,1.5,2,\n,3,4,\n",
        "footY,footX\n2,1.5\n4,3\n",
        "ypos,xpos\n2,1.5\n4,3\n",
        "y1,x1\n2,1.5\n4,3\n",
        "t,Fy (cm),Fx (mm)\n0,0.2,1.5\n1,0.4,3\n",
        "xmax,ymax\n1.5,2\n3,4\n",
        "height,forward\n2,1.5\n4,3\n",
        "V1,V2\n1.5,2\n3,4\n",
        "x_foot,y_foot\n1.5,2\n3,4\n",
        "x (mm),y\n1.5,2\n3,4\n",
    ],
)
def test_points_read_the_same_however_they_were_saved(saved, text):
    first, second = read_points(saved(text))
    assert first + second == pytest.approx([1.5, 2, 3, 4])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ((DATA / "fit-typo.csv").read_text(), "line 2: -3O"),
        ("-3O,0\n0,1\n2,3\n", "line 1: -3O"),
        ("O,0\n0,1\n2,3\n", "line 1: O"),
        ("1O,2O\n0,1\n2,3\n", "line 1: 1O"),
        ("x,y\none,two\n2,3\n", "line 2: one"),
        ("x,y\n1,\n2,3\n", "line 2"),
        ("x,y\n1,2\ninf,3\n", "line 3"),
        ("x,y\n1,2,7\n2,3\n", "line 2: 7"),
        ("x,yy\n1,2\n2,3\n", "line 1: no column is named y"),
        ("x,y,X\n1,2,3\n", "x and X"),
        ("0,1,2\n1,2,3\n", "Name two columns"),
        ("x,y\n", "no rows"),
        ("Hub,Weg\n1,2\n", "line 1: which of Hub and Weg is x"),
        ("x (in),y\n1,2\n", "line 1: only one of .* has a unit"),
        ("x,y\n-,cm\n1,2\n", "line 1: only one of .* has a unit"),
        ("x (px),y (px)\n1,2\n", "line 1: .*no known unit"),
        ("x in pixels,y of foot\n1,2\n", "line 1: .*no known unit"),
        ("x\ty\n1,250\t2\n", "line 2: 1,250 is ambiguous"),
        ("x;y\n1;1.250,5\n", "line 2: 1.250,5 is ambiguous"),
    ],
)
def test_bad_points_are_refused_by_line(saved, text, cause):
    with pytest.raises(StrandbeestError, match=cause):
        read_points(saved(text))


@given(
    st.lists(st.tuples(*[st.integers(-9999, 9999)] * 3), min_size=1, max_size=8),
    st.permutations(range(3)),
    st.sampled_from([(",", "."), (";", ","), ("\t", ","), ("\t", "."), (" ", "."), (",\t", ".")]),
    st.sampled_from(["", "Foot path\n", "\ufeffMeasured in 2026\n\n"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_any_order_and_dialect_gives_the_points_back(
    tmp_path_factory, rows, order, marks, title, end
):
    separator, decimal = marks
    cells = [[f"{value / 100:.2f}".replace(".", decimal) for value in row] for row in rows]
    lines = [separator.join(row[index] for index in order) for row in ["xyt", *cells]]
    path = tmp_path_factory.getbasetemp() / "dialect.csv"
    path.write_bytes((title + end.join(lines)).encode())
    assert read_points(path) == [[x / 100, y / 100] for x, y, _ in rows]


@pytest.mark.parametrize(
    "text",
    [
        (DATA / "designs-pandas.csv").read_text(),
        "Unnamed: 0,index,lengths.m,scale\n0,7,14,1\n1,9,13,1.5\n",
        "\ufeffMy designs;2026;draft\r\n;\r\nLengths.M;Scale\r\n14;1\r\n;\r\n13;1,5\r\n",
        "lengths.m,scale\nmm,-\n14,1\n13,1.5\n",
        "lengths.m,scale\n[mm],[-]\n14,1\n13,1.5\n",
        "lengths.m (mm),scale\n14,1\n13,1.5\n",
        "lengths.m\tscale\t\n 14 \t1\t\n13\t1.5\t",
    ],
)
def test_designs_read_the_same_however_they_were_saved(saved, text):
    expected = table({"lengths.m": [14, 13], "scale": [1, 1.5]})
    assert read_table(saved(text)).digest == expected.digest


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("Plastics\nmaterial\npla\npetg\n", {"material": ["pla", "petg"]}),
        ("load.payload_g,drive.rpm\ng,rpm\n50,40\n", {"load.payload_g": [50], "drive.rpm": [40]}),
        ("drive.side_offset_deg (°)\n90\n", {"drive.side_offset_deg": [90]}),
        ("joints.default.clearance [mm]\nclose\n9\n", {"joints.default.clearance": ["close", 9]}),
        ("linkage\nmy leg.toml\n", {"linkage": ["my leg.toml"]}),
        ('print.bed\n"[200, 250]"\n', {"print.bed": [[200, 250]]}),
        ("print.bed;scale\n[200,250];1,5\n", {"print.bed": [[200, 250]], "scale": [1.5]}),
    ],
)
def test_designs_may_hold_text_and_lists(saved, text, columns):
    assert read_table(saved(text)).digest == table(columns).digest


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ((DATA / "designs-decimal-commas.csv").read_text(), "line 2: 25 .*decimal commas"),
        ((DATA / "designs-stray-cell.csv").read_text(), "line 2: first try"),
        ("scale,,legs\n1,note,8\n", "line 2: note"),
        ("scale,lengths.m\n1,l4\n1,13\n", "line 2: l4 is not a number"),
        ("scale,legs\n1,8\n1,\n", "line 3: there is no value for legs"),
        ("scale,Scale\n1,2\n", "line 1: scale is given twice"),
        ("lengths.m (mm),lengths.m\n1,2\n", "line 1: lengths.m is given twice"),
        ("lengths.m (in)\n0.5\n", "line 1: lengths.m takes mm, not in"),
        ("load.payload_g,scale\nkg,-\n1,1\n", "line 1: load.payload_g takes g, not kg"),
        ("print.infill (%)\n1\n", "line 1: print.infill takes no unit"),
        ("scale,lenghts.m (mm)\n1,14\n", "lenghts.m is not a key"),
        ("lengths.m,scale\n14,1\n2024-01-14,1\n", "line 3: 2024-01-14 is not a number"),
        ("lengths.m,scale\n14,nan\n", "line 2: nan is not a finite number"),
        ("lengths.m,scale\n14,true\n", "line 2: true is not a number"),
        ("legs\n8.0\n8.5\n", "line 3: 8.5 is not a whole number"),
        ("joints.default.clearance\nclose\n0.3O\n", "line 3: 0.3O .*close, normal, loose"),
        ("feet.shoe\nsofft\n", "line 2: sofft .*Did you mean soft"),
        ("1,8\n2,8\n", "needs a header"),
        ("scale\n", "needs a header"),
        (",scael\n0,1\n", "scael is not a key"),
        ("materal\npla\npetg\n", "materal is not a key"),
        ("scale,lenghts.m\n1,14\n", "lenghts.m is not a key"),
    ],
)
def test_bad_designs_are_refused_with_the_cause(saved, tmp_path, text, cause):
    with pytest.raises(StrandbeestError, match=cause):
        sweep(read_table(saved(text)), out=tmp_path / "out.csv")


def test_every_key_in_degrees_grams_or_mm_may_say_so(saved):
    units = {
        "links.width": "mm",
        "joints.default.axial_play": "mm",
        "joints.default.tilt_deg": "deg",
        "print.layer_height": "mm",
        "cut.kerf": "millimetres",
        "feet.radius": "mm",
        "load.battery_g": "g",
        "friction.joint_torque_nm": "Nm",
    }
    rows = [units, units.values(), "1" * len(units)]
    text = "\n".join(",".join(row) for row in rows)
    assert read_table(saved(text)).keys == tuple(units)


@pytest.mark.parametrize(
    "designs",
    [
        read_table(DATA / "designs-dollars.csv"),
        grid({"material": ["$a$", "=1+1", "pla"], "scale": [1, 1.5]}),
        grid({"material": ["NA", "null"]}),
    ],
)
def test_text_in_a_plot_stays_as_typed(tmp_path, monkeypatch, designs):
    drawn = []

    def save(figure, _):
        figure.savefig(tmp_path / "plot.svg")
        drawn.extend(figure.findobj(Text))

    monkeypatch.setattr(plot, "save_plot", save)
    sweep(designs, out=tmp_path / "out.csv", jobs=1)
    plot.plot_sweep(tmp_path / "out.csv", designs.keys, "stride_mm", tmp_path / "plot.svg")
    plain = {text.get_text() for text in drawn if not text.get_parse_math()}
    assert set(designs.choices["material"]) <= plain
