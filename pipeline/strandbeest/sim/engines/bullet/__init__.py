"""PyBullet: `walker` loads the model into any world, and `engine` records a run."""
