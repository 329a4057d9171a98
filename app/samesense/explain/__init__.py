"""Where two texts differ and how. Nothing here changes a verdict or a score."""
