"""Judging whether a kit walks."""
