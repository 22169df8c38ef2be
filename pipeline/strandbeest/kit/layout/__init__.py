"""Putting every piece in its place. The left side is laid out from the middle outward; the right is its mirror image."""
