import pytest
from strandbeest import StrandbeestError, foot_path, load_design
from strandbeest.linkage.files import BUILT_IN, parse_linkage

JANSEN = BUILT_IN["jansen"].read_text()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('from = ["D", "C"]', 'from = ["Q", "C"]', "pins.E starts from Q"),
        ('["f", "g"]', '["f", "z"]', "pins.E uses the length z"),
        ('f = ["D", "E"]', 'f = ["D", "X"]', "links.f uses X"),
        (', "f-ghi"]', "]", "3 degrees of freedom"),
        ('"bde-f"]', '"bde-ghi"]', "joint bde-ghi"),
        ('from = ["D", "C"]', 'from = ["B", "C"]', "pins.E is placed from B and C"),
        ('feet = ["F"]', 'feet = ["A"]', "feet: A"),
        ('j = ["M", "B"]', '"../j" = ["M", "B"]', r"links\.\.\./j"),
        ("format = 1", "format = 2", "format"),
    ],
)
def test_a_fault_is_named_by_its_place(old, new, message):
    assert old in JANSEN
    with pytest.raises(StrandbeestError, match=message):
        parse_linkage(JANSEN.replace(old, new), "mine.toml")


def test_a_linkage_file_is_found_beside_the_design(tmp_path):
    (tmp_path / "mine.toml").write_text(JANSEN.replace("m = 15.0", "m = 14.0"))
    (tmp_path / "design.toml").write_text('linkage = "mine.toml"')
    assert foot_path(load_design(tmp_path / "design.toml")) == foot_path(
        load_design(None, {"lengths.m": 14})
    )
