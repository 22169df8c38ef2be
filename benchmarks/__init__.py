"""Speed and memory, each beside its peer in the same run.

`make bench ONLY=engines` runs one group, and `ONLY=engines.feet` one part of it.
"""
