"""Searching a linkage's lengths.

`goals` says what is wanted, `trials` measures a leg, `search` gives it a cost, `confirm` checks the
best in MuJoCo and by building it, and `optimize` runs them all and writes the result.
"""
