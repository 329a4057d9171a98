"""Every method. The API, the command line, the page and the contract tests read this table."""

from samesense.methods.base import Method
from samesense.methods.bipartite import BipartiteContext, BipartiteEntities, BipartiteWords
from samesense.methods.chunk_corpus import ChunkCorpus
from samesense.methods.chunk_rule import ChunkRule
from samesense.methods.greedy import Greedy
from samesense.methods.hybrid.method import Hybrid
from samesense.methods.hybrid.with_entailment import HybridNli
from samesense.methods.overlap import Overlap
from samesense.options import MethodName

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
