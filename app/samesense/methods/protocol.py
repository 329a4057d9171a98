"""What every method has in common."""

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
    needs: ClassVar[Need]
    link_needs: ClassVar[Need] = Need.NOTHING  # paid for only when links are asked for
    explain_needs: ClassVar[Need] = Need.NOTHING
    gives_verdict: ClassVar[bool] = False
    takes_word_similarity: ClassVar[bool] = False

    def __init__(self, resources: Resources, word_similarity: WordSimilarity) -> None:
        self.resources = resources
        self.word_similarity = word_similarity

    @abstractmethod
    def sources(self) -> dict[str, str]:
        """For the signature: the models and weights behind the score, each with its revision."""

    @abstractmethod
    def compare(self, a: Analysis, b: Analysis, *, links: bool) -> Comparison:
        """Without `links` a method may leave out the links; all else must stay the same."""

    def compare_many(
        self, pairs: Sequence[tuple[Analysis, Analysis]], options: MethodOptions
    ) -> list[Comparison]:
        return [self.compare(a, b, links=options.links) for a, b in pairs]
