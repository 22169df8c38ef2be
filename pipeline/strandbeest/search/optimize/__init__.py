"""Searching a linkage's lengths. `goals` says what is wanted, `trials` measures a leg, `search` gives it a
cost, and `optimize` confirms and writes the result.
"""
