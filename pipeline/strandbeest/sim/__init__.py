"""Running a robot in an engine, and measuring what happened."""
