"""The reduced engine. With the loops solved in closed form, a walker is eight coordinates: its base and two cranks.

`tables` works out, once, how each side's inertia and feet vary with its crank. In each step of `dynamics`, `motion`
lets the walker coast, `constraints` adds the motors and the `ground`, and `solver` settles them. `engine` records it.
"""
