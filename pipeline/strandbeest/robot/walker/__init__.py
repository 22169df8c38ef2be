"""From a kit to the robot that it makes."""
