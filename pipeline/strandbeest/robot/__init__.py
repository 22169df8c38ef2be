"""The engine-neutral robot, and the files that describe it. SI units; x is forward, y left and z up."""
