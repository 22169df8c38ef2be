"""The kit's solids, and the files to print, cut and shop from."""
