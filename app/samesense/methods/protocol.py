"""The base class of the methods. To add a method, subclass it and list it in `table.py`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from samesense.core.options import Task, WordSimilarity
from samesense.core.result import Comparison
from samesense.core.text import Analysis, Need
from samesense.judge.profile import DEFAULT, Profile
from samesense.resources.store import Resources


class MethodOptions(NamedTuple):
    """What a caller asks of a method, beside the score."""

    links: bool = True
    explain: bool = True
    task: Task = Task.MEANING
    profile: Profile = DEFAULT


class Method(ABC):
    """Turns two analyses into one Comparison.

    The engine deals with blank texts, puts each pair in a fixed order (the smaller text first) and
    mirrors the result, so a method need not be symmetric itself.
    """

    summary: ClassVar[str]  # one line, for menus and /info
    needs: ClassVar[Need]  # the layers of analysis that the score needs
    link_needs: ClassVar[Need] = Need.NOTHING  # more analysis, only if links are asked for
    explain_needs: ClassVar[Need] = Need.NOTHING  # the same for the differences
    gives_verdict: ClassVar[bool] = False
    takes_word_similarity: ClassVar[bool] = False

    def __init__(self, resources: Resources, word_similarity: WordSimilarity) -> None:
        self.resources = resources

    @abstractmethod
    def sources(self) -> dict[str, str]:
        """The models and weights behind the score, each with its revision, for the signature."""

    @abstractmethod
    def compare(self, a: Analysis, b: Analysis, *, links: bool) -> Comparison:
        """Compares two texts. Without `links` it may skip those, but nothing else may change."""

    def compare_many(
        self, pairs: Sequence[tuple[Analysis, Analysis]], options: MethodOptions
    ) -> list[Comparison]:
        """Compares each pair. Override it if a batch is faster than its pairs one by one."""
        return [self.compare(a, b, links=options.links) for a, b in pairs]
