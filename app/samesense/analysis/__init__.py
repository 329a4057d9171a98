"""Analyses one text: its sentences, tokens, values, chunks and embeddings."""
