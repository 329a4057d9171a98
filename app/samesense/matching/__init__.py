"""How words, chunks and values are compared and paired."""
