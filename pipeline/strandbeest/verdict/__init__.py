"""Every check of a design, in one list. No check has an appeal.

`judge` takes the `walks` in MuJoCo, at the side `offset` that the kit will ship with, and `checks`
them. `smoke` then tries the written model. For a design that fails, `advice` finds a change that
passes.
"""
