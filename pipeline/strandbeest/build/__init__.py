"""A build: its `stages` in order, its `result`, and what happens to its folder."""
