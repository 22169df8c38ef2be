"""One file for each kind of terrain file. Each gives a `Survey`."""
