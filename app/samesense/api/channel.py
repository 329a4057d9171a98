"""What a worker tells its supervisor, a byte at a time.

The other way go only connections, and then the end of the stream, which means "finish and exit".
"""

READY = b"r"
CONNECTION_CLOSED = b"c"
LEAVING = b"l"
FAILED = b"!"  # the rest of the stream is the reason
