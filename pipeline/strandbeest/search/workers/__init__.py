"""Where the work runs, and how it survives an interruption."""
