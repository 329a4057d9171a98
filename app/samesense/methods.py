"""Every method. The API, the command line, the page and the contract tests read this table."""

from samesense.hybrid import Hybrid, HybridNli
from samesense.method import Method
from samesense.options import MethodName
from samesense.papers.bipartite import BipartiteContext, BipartiteEntities, BipartiteWords
from samesense.papers.chunk_corpus import ChunkCorpus
from samesense.papers.chunk_rule import ChunkRule
from samesense.papers.greedy import Greedy
from samesense.papers.overlap import Overlap

METHODS: dict[MethodName, type[Method]] = {
    MethodName.HYBRID: Hybrid,
    MethodName.HYBRID_NLI: HybridNli,
    MethodName.CHUNK_RULE: ChunkRule,
    MethodName.CHUNK_CORPUS: ChunkCorpus,
    MethodName.BIPARTITE_WORDS: BipartiteWords,
    MethodName.BIPARTITE_ENTITIES: BipartiteEntities,
    MethodName.BIPARTITE_CONTEXT: BipartiteContext,
    MethodName.GREEDY: Greedy,
    MethodName.OVERLAP: Overlap,
}
