"""The choices that follow from how the linkage moves: bows, layers and the heights on each pin."""
