"""Writing files so that nothing is lost, and showing progress."""
