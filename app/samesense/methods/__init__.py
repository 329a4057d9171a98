"""The scoring methods. `table.py` lists them."""
