"""The reduced engine, in which a walker is eight coordinates: its base and two cranks.

The loops are solved in closed form. `tables` works out, once, how each side's inertia and feet vary
with its crank, and `statics` how its pins are loaded. In each step of `dynamics`, `motion` lets the
walker coast; `constraints` adds the motors, the pins' `friction`, and the `ground` under feet that
have `play`; and `solver` settles them. `engine` records it.
"""
