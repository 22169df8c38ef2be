"""What each part weighs, and how that is spread."""
