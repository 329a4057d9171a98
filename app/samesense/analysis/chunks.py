from collections.abc import Sequence

from samesense.resources.store import Resources
from samesense.text import Chunk, Token


def find_chunks(tokens: Sequence[Token], resources: Resources) -> tuple[Chunk, ...]:
    return ()
