"""Plain data and small tools that every other package uses."""
