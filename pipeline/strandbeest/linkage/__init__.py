"""Linkages as data, and what follows from their lengths alone."""
