"""Opening users' files, decoding them, and writing output safely."""
