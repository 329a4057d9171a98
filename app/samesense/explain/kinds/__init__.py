"""One module for each kind of difference. `checks.py` runs those that look for conflicts."""
