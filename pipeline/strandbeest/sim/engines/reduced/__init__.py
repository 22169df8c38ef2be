"""The reduced engine, in which a walker is eight coordinates: its base and two cranks.

The loops are solved in closed form. `tables` works out, once, how each side's inertia and feet vary
with its crank. In each step of `dynamics`, `motion` lets the walker coast, `constraints` adds the
motors and the `ground`, and `solver` settles them. `engine` records it.
"""
