"""The kit's fasteners, and the fits of their holes."""

import tomllib
from dataclasses import replace
from functools import cache
from typing import Any

from strandbeest_parts.sizes import Hardware, Nut, Rod, Screw, Thread, Washer

from strandbeest.catalogue.entry import DATA


def _read(name: str) -> dict[str, Any]:
    text = (DATA / name).read_text(encoding="utf-8")
    return tomllib.loads(text)


FITS_MM: dict[str, float] = _read("fits.toml")["clearances"]
"""Each named fit's clearance, on the diameter."""


@cache
def m3() -> Hardware:
    tables = _read("m3.toml")
    return Hardware(
        thread=Thread(**tables["thread"]),
        screw=_screw(tables["screw"]),
        countersunk=_screw(tables["countersunk"]),
        nut=Nut(**tables["nut"]),
        washer=Washer(**tables["washer"]),
        rod=Rod(**tables["rod"]),
    )


def _screw(table: dict[str, Any]) -> Screw:
    screw = Screw(**table)
    return replace(screw, lengths=tuple(screw.lengths))
