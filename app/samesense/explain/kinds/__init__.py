"""What differs between two texts, and the verdict that follows."""
