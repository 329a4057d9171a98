"""From one text to its Analysis."""
