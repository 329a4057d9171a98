"""Prints what each check adds to the explanations: how many conflicts lose their right kind.

python -m models.judge.ablation
"""

from models.judge.public import rows
from models.judge.written import PAIRS

from samesense import Engine
from samesense.analysis.glossary import Glossary
from samesense.analysis.lexicon import lexicon_of
from samesense.core.result import Verdict
from samesense.core.text import Need
from samesense.explain.differences import passage_differences
from samesense.explain.kinds.checks import CHECKS, GUESSES
from samesense.explain.pairing import pair_items
from samesense.explain.statement import Statement
from samesense.judge.evidence import whole_passage
from samesense.judge.reader import Reader, reader_of


def conflicts(engine: Engine) -> list[tuple]:
    """Each labelled conflict's pairing, vetoes and kind. The judge's mistakes play no part."""
    labelled = [row for row in rows(PAIRS / "verdicts.jsonl") if row["verdict"] == "conflict"]
    texts = engine.analyse(
        (row[side] for row in labelled for side in "ab"), Reader.needs | Need.PARSE
    )
    reader, lexicon = reader_of(engine.resources), lexicon_of(engine.resources)
    found = []
    for row in labelled:
        a, b = texts[row["a"]], texts[row["b"]]
        whole = whole_passage(a, b)
        pairing = pair_items(Statement(a, whole.a, lexicon), Statement(b, whole.b, lexicon))
        found.append((pairing, reader.vetoes(a, b, whole, Glossary()), row["kind"]))
    return found


def right_first_kind(cases: list[tuple]) -> int:
    """How many of the cases get their labelled kind as the first difference."""
    return sum(
        [each.kind for each in passage_differences(pairing, Verdict.CONFLICT, vetoes)[:1]] == [kind]
        for pairing, vetoes, kind in cases
    )


def main() -> None:
    """Takes out one check at a time, and prints the loss."""
    cases = conflicts(Engine.load())
    right = right_first_kind(cases)
    print(f"With every check, {right:,} of {len(cases):,} are right. Lost without:")
    for table in (CHECKS, GUESSES):
        for index, check in enumerate(list(table)):
            del table[index]
            print(f"  {check.__name__}: {right - right_first_kind(cases)}")
            table.insert(index, check)


if __name__ == "__main__":
    main()
