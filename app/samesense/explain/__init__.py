"""Says where two texts differ and how. Nothing here changes a verdict or a score.

`differences.explain` is the entry. It cuts each side of a passage into items (`items.py`), matches
them one to one (`pairing.py`), and names what does not match (`kinds/`).
"""
