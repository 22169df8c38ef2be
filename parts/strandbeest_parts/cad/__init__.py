"""Solids of the parts, through CadQuery."""
