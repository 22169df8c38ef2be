"""PrusaSlicer, as an outside opinion on mass and on supports."""

import re
import subprocess


def slice_part(stl, design, *extra):
    """Returns the G-code. Settings that the design does not give are PrusaSlicer's own defaults."""
    printing, gcode = design.file.print, stl.with_suffix(".gcode")
    settings = {
        "layer-height": printing.layer_height,
        "first-layer-height": printing.layer_height,
        "perimeters": printing.perimeters,
        "fill-density": f"{printing.infill * 100:g}%",
        "fill-pattern": "rectilinear" if printing.infill == 1 else "stars",
        "top-solid-layers": printing.solid_layers,
        "bottom-solid-layers": printing.solid_layers,
        "skirts": 0,
        "bed-shape": "0x0,{0}x0,{0}x{1},0x{1}".format(*printing.bed),
    }
    options = [f"--{name}={value}" for name, value in settings.items()]
    subprocess.run(["prusa-slicer", "-g", *options, *extra, "-o", gcode, stl], check=True, capture_output=True)
    return gcode.read_text()


def filament_g(gcode, design):
    length_mm = float(re.search(r"filament used \[mm\] = ([\d.]+)", gcode)[1])
    return length_mm * 3.14159265 * (1.75 / 2) ** 2 * {"pla": 1.24e-3, "petg": 1.27e-3}[design.file.material]
