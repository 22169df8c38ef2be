"""Bought things as data with their sources: hardware, fits, motors, plastics and floors."""
