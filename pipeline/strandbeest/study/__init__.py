"""Many designs at once: which ones, what is measured, where the work runs and how it survives."""
