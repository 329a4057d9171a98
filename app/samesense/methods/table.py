"""Every method. The API, the command line, the page and the contract tests read this table."""

from samesense.methods.base import Method
from samesense.methods.overlap import Overlap
from samesense.options import MethodName

METHODS: dict[MethodName, type[Method]] = {
    MethodName.OVERLAP: Overlap,
}
