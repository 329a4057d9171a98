"""The ways to score two texts: the default, `hybrid`, and those of the two papers."""
