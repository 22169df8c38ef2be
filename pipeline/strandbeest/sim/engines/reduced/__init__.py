"""The reduced engine. With the loops solved in closed form, a walker is eight coordinates: its base and two cranks.

`tables` works out, once, how each side's inertia and feet vary with its crank. `dynamics` steps through time with
them, with `ground` and `solver` for the contacts, and `engine` records a run.
"""
