"""Ground that is not flat: read from a file or generated, as a grid of heights."""
