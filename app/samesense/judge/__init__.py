"""Texts in, chances and a score out. Nothing here needs the parser."""
