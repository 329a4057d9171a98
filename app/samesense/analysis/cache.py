"""An in-memory cache of the analyses of recent texts."""

from collections.abc import Iterable

from cachetools import LRUCache

from samesense.analysis.analyser import analyse
from samesense.core.text import Analysis, Need
from samesense.resources.store import Resources

# Upper estimates of what Python's objects take.
BYTES_PER_ANALYSIS = 1_500
BYTES_PER_TOKEN = 700


class AnalysisCache:
    """Analyses texts, and keeps the most recent results up to `settings.cache_bytes`."""

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._recent: LRUCache[tuple[str, Need], Analysis] = LRUCache(
            resources.settings.cache_bytes, getsizeof=_size
        )
        self.hits = 0
        self.misses = 0

    def analyse(
        self, texts: Iterable[str], needs: Need, reusable: dict[str, Analysis]
    ) -> dict[str, Analysis]:
        """Each text's analysis. Those in `reusable` are not made again, even with the cache off."""
        known = {text: reusable.get(text) or self._recent.get((text, needs)) for text in texts}
        found = {text: analysis for text, analysis in known.items() if analysis}
        missing = [text for text in known if text not in found]
        self.hits += len(found)
        self.misses += len(missing)
        for analysis in analyse(missing, needs, self._resources):
            found[analysis.text] = analysis
            if _size(analysis) <= self._recent.maxsize:
                self._recent[analysis.text, needs] = analysis
        return found


def _size(analysis: Analysis) -> int:
    size = BYTES_PER_ANALYSIS + 4 * len(analysis.text) + BYTES_PER_TOKEN * len(analysis.tokens)
    if analysis.encoding:
        size += analysis.encoding.words.nbytes + analysis.encoding.sentences.nbytes
    return size
