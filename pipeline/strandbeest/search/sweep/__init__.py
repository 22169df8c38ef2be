"""Measuring many designs, into one table."""
