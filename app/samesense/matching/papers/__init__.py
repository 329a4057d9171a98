"""How the two papers compare words, multi-word tokens and chunks."""
