from collections.abc import Sequence

from samesense.text import Token
from samesense.value import Value


def find_values(tokens: Sequence[Token]) -> tuple[Value, ...]:
    return ()
