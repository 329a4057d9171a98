"""Fetching, checking and installing the models. The only code that uses the network."""
