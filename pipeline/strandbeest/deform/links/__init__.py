"""A leg's links as printed: each under unit loads, and all of them together under a foot's load."""
