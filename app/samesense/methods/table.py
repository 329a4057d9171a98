"""Every method. The API, the command line, the page and the contract tests read this table."""

from samesense.core.options import MethodName
from samesense.methods.hybrid import Hybrid, HybridNli
from samesense.methods.papers.bipartite import BipartiteContext, BipartiteEntities, BipartiteWords
from samesense.methods.papers.chunk_corpus import ChunkCorpus
from samesense.methods.papers.chunk_rule import ChunkRule
from samesense.methods.papers.greedy import Greedy
from samesense.methods.papers.overlap import Overlap
from samesense.methods.protocol import Method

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
