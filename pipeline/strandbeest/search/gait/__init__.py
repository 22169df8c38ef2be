"""Gait search, after Lee and Cooper.

`figures`, `filters` and `search` serve any Robot; `lizard` and `walker` each supply one.
"""
