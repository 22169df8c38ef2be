"""Putting every piece in its place.

The left side is laid from the middle outward, and the right mirrors it.
"""
