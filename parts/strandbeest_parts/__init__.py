"""The kit's parts. Dimensions go in, and a `Part` with named joint frames comes out, in mm.

A part is 2D outlines with heights. Only `cad` imports CadQuery, to make solids of them.
"""
