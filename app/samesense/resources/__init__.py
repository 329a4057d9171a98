"""One adapter for each outside thing: downloads, spaCy, WordNet, vectors and encoders."""
