"""Many designs at once: sweeps, better legs, gaits and tolerances. `workers` runs them."""
