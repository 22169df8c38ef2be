"""A Robot as URDF, MJCF and SDF, and back from URDF."""
