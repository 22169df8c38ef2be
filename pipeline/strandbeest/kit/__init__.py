"""From a design to every part in its place, with proof that they go together."""
