"""MuJoCo, on the same MJCF that a build writes.

`model` adds the ground and `play` loosens the pins. While `engine` records a run, `loads` keeps
whatever depends on a force up to date.
"""
