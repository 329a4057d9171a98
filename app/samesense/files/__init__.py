"""One reader for every format: bytes, then records, then a table of pairs."""
