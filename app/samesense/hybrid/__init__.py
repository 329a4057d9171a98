"""The default method: the papers' bipartite match and caps, joined with a sentence encoder."""
