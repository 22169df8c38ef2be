"""The engine-neutral robot, and the files that describe it.

Units are SI. x is forward, y left and z up.
"""
