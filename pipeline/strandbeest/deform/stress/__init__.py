"""How hard a walk, and a stalled motor, work a leg's links."""
