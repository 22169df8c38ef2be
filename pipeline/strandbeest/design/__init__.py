"""The design file: its keys, the catalogue that they choose from, and the checked Design."""
