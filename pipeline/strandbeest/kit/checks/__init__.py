"""Proof that a kit can be printed and put together.

Each check returns its margin or raises AssemblyError.
"""
