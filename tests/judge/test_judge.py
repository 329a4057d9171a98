"""What the judge promises, whatever its model has learned."""

import json
import multiprocessing
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samesense import Engine
from samesense.analysis.english import is_foreign
from samesense.core import wordlists
from samesense.errors import InvalidInputError, UnavailableError
from samesense.judge.judgement import SCORES
from samesense.resources import catalogue
from samesense.settings import Settings

CASES = Path(__file__).parent.parent / "cases"
SENTENCES = [
    "The supplier must deliver the spare parts to the warehouse within ten days.",
    "She signed the lease after two months of talks. The keys came later.",
    "how do i export my contacts to a spreadsheet",
    "Take one tablet with water before breakfast, and avoid strong sunlight.",
]
NEW_WORDS = ["vendor", "quickly", "cancelled", "not", "zorvexq", "blue", "mother", "seven", "must"]


@st.composite
def edited(draw):
    """A sentence, and the same with up to two words replaced, dropped or added."""
    original = draw(st.sampled_from(SENTENCES))
    words = original.split()
    for _ in range(draw(st.integers(1, 2))):
        index = draw(st.integers(0, len(words) - 2))
        new = draw(st.lists(st.sampled_from(NEW_WORDS), max_size=1))
        words[index : index + draw(st.integers(0, 1))] = new
    return original, " ".join(words)


@settings(max_examples=80)
@given(edited())
@pytest.mark.slow
def test_no_changed_word_vanishes_and_score_and_verdict_agree(engine, pair):
    result = engine.compare(*pair, links=False)
    words = [{word.strip(".,").lower() for word in text.split()} for text in pair]
    for side, own, other in (("a", *words), ("b", *words[::-1])):
        spans = [getattr(each, side) for each in (*result.differences, *result.rewordings)]
        shown = " ".join(span.text.lower() for span in spans if span)
        assert [word for word in own - other - {"a", "the"} if word not in shown] == []
    assert bool(result.differences) == (result.verdict != "equivalent")
    floor, cap = SCORES[result.verdict]
    assert floor <= result.score <= cap
    assert result.same == (result.verdict == "equivalent") == (result.probability >= 0.5)


@given(edited())
@pytest.mark.slow
def test_task_and_explain_change_only_their_own_fields(engine, pair):
    def without(*fields, **options):
        answer = engine.compare(*pair, links=False, **options).to_dict()
        return {name: value for name, value in answer.items() if name not in fields}

    decided = "same", "sure", "probability"
    assert without(*decided, task="duplicate") == without(*decided)
    assert without(explain=False) == without() | {"differences": [], "rewordings": []}


@pytest.mark.parametrize("task", ["meaning", "duplicate"])
@pytest.mark.parametrize(
    ("a", "b", "in_a", "in_b"),
    [
        ("Order 58213 has not arrived yet.", "Order 58231 has not arrived yet.", "58213", "58231"),
        ("The plan has 100 Mb of data.", "The plan has 100 MB of data.", "100 Mb", "100 MB"),
        ("Loop while i < n.", "Loop while i <= n.", "i < n", "i <= n"),
        ("Compute 7 * k first.", "Compute 7 / k first.", "7 * k", "7 / k"),
        ("Redmi Note Pro+ case", "Redmi Note Pro case", "Pro+", "Pro"),
        ("How do I learn F#?", "How do I learn F?", "F#", "F"),
        ("x lies in (1, 9].", "x lies in [1, 9].", "(1, 9]", "[1, 9]"),
        ("The alloy contains Ni.", "The alloy contains NI.", "Ni", "NI"),
        ("The crystal holds Sr.", "The crystal holds SR.", "Sr", "SR"),
        ("Ask for the blarnix valve.", "Ask for the blornix valve.", "blarnix", "blornix"),
        ("The film was 👍", "The film was 👎", "👍", "👎"),
    ],
)
def test_a_veto_overrules_the_judge_and_shows_why(engine, task, a, b, in_a, in_b):
    result = engine.compare(a, b, task=task, links=False)
    assert not result.same and result.probability < 0.05 and result.verdict != "equivalent"
    assert (result.differences[0].a.text, result.differences[0].b.text) == (in_a, in_b)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Use a USB-C cable.", "Use a USB C cable."),
        ("Turn on the tv.", "Turn on the TV."),
        ("Bring salt & pepper.", "Bring salt + pepper."),
        ("Compute 2 × n.", "Compute 2*n."),
        ("Drink 2 litres a day.", "Drink 2000 ml daily."),
        ("See Dr Lee today.", "See dr Lee today."),
        ("See Dr Lee today.", "See DR Lee today."),
    ],
)
def test_other_spellings_are_not_vetoed(engine, a, b):
    assert engine.compare(a, b, links=False).same


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("2 × n", "2*n"),
        ("2 × n", "2 * n"),
        ("a·b", "a*b"),
        ("width × height", "width*height"),
        ("2 × (n + 1)", "2*(n+1)"),
        ("12 ÷ 4", "12 / 4"),
        ("6 ÷ k", "6/k"),
        ("i ≤ n", "i <= n"),
        ("i ≥ 10", "i>=10"),
        ("x≠0", "x != 0"),
        ("x^2", "x**2"),
        ("7 ± 2", "7 +/- 2"),
    ],
)
def test_other_spellings_of_an_operator_leave_no_word_unexplained(engine, a, b):
    result = engine.compare(f"Now check {a}.", f"Now check {b}.", links=False)
    assert (result.same, result.unexplained, result.differences) == (True, 0, ())


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("2 × n", "2/n"),
        ("2 × n", "2**n"),
        ("2 × n", "3*n"),
        ("i ≤ n", "i<n"),
        ("2 × (n + 1)", "2*n+1"),
        ("f(2 × n)", "g(2*n)"),
        ("n × 5 kg", "n * 5 g"),
    ],
)
def test_a_respelt_operator_hides_no_other_change(engine, a, b):
    assert not engine.compare(f"Now check {a}.", f"Now check {b}.", links=False).same


@pytest.mark.parametrize("form", ["Take {} twice a day.", "Give the child {} with food.", "{}"])
@pytest.mark.parametrize("amounts", [("5 mg", "5 g"), ("20 ml", "20 l"), ("1 mcg", "1 mg")])
def test_another_unit_in_the_same_statement_is_a_conflict(engine, form, amounts):
    assert engine.compare(*map(form.format, amounts), explain=False).verdict == "conflict"


def test_the_cosine_settles_far_sentences_but_not_short_phrases(engine):
    far = engine.compare("Knead the dough for ten minutes.", "Our router keeps rebooting at night.")
    assert (far.verdict, far.same, far.probability < 0.001) == ("unrelated", False, True)
    assert [term.name for term in far.breakdown] == ["cosine", "floor", "cap"]
    assert "judge_score" in [term.name for term in engine.compare("dough", "router").breakdown]


def test_every_x86_processor_gives_the_same_scores(engine):
    if "|processor:x86" not in engine.signature():
        pytest.skip("The signature shows that this processor may round differently.")
    scores = {
        ("A woman slices an onion.", "A lady is cutting onions on a board."): 3.3417,
        ("Shares fell after the report.", "The company published its report."): 2.2432,
        ("The meeting was moved to the spring.", "They postponed the meeting."): 2.3723,
        ("Rain is likely in the north.", "The north will probably stay dry."): 2.2022,
    }
    found = [each.score for each in engine.compare_many(scores, explain=False)]
    assert found == pytest.approx(list(scores.values()), abs=0.02)


def test_other_languages_are_noticed():
    texts = (CASES / "not-english.txt").read_text("utf-8").splitlines()
    assert sum(map(is_foreign, texts)) >= 0.92 * len(texts)


def test_other_languages_are_the_same_only_as_themselves(engine):
    a, b = "Der Vertrag endet im Mai.", "Im Mai endet der Vertrag."
    reworded, identical = engine.compare_many([(a, b), (a, a)], task="duplicate")
    assert not reworded.same and reworded.verdict != "equivalent"
    assert identical.same and identical.verdict == "equivalent"


def test_english_queries_and_titles_are_not_flagged(data):
    questions = (data / "text/questions.txt").read_text("utf-8").splitlines()[:3000]
    rows = (data / "duplicates/walmart-amazon.dev.jsonl").read_text("utf-8").splitlines()
    for texts in (questions, [json.loads(row)["b"] for row in rows]):
        assert sum(map(is_foreign, texts)) < 0.003 * len(texts)


def test_decomposed_accents_give_the_same_result(engine):
    a, b = "The café serves good crème brûlée.", "Good crème brûlée is served at the café."
    composed = engine.compare(a, b)
    apart = engine.compare(*(unicodedata.normalize("NFD", text) for text in (a, b)))
    assert (apart.score, apart.verdict, apart.warnings) == (composed.score, composed.verdict, ())


@pytest.mark.parametrize(
    "form",
    [
        "Is parking free? {0}. Is there a pool? {1}.",
        "The red door is on the left. It is {2}. The blue door is on the right. It is {3}.",
        "We tested the pump. The result was {4}. We tested the valve. The result was {5}. "
        "We tested the fan. The result was good.",
    ],
)
def test_a_sentence_that_depends_on_its_neighbour_is_judged_with_it(engine, form):
    a = form.format("Yes", "No", "open", "locked", "good", "bad")
    b = form.format("No", "Yes", "locked", "open", "bad", "good")
    assert not engine.compare(a, b, links=False).same


def test_the_papers_methods_give_no_judgement(engine):
    answer = engine.compare("a bike", "a bicycle", "overlap", task="duplicate").to_dict()
    assert (answer["same"], answer["probability"], answer["rewordings"]) == (None, None, [])


def test_an_unknown_task_lists_the_good_ones(engine):
    with pytest.raises(InvalidInputError, match=r"meaning, duplicate\. Answers have `check`"):
        engine.compare("a", "b", task="answer")


def test_the_signature_covers_the_values_word_lists(tmp_path, monkeypatch):
    (tmp_path / "values").mkdir()
    monkeypatch.setattr(wordlists, "DATA", tmp_path)
    revisions = set()
    for content in ("kg", "lb"):
        (tmp_path / "values" / "units.txt").write_text(content)
        revisions.add(wordlists.lists_revision.__wrapped__())
    assert len(revisions) == 2


@pytest.mark.slow
@pytest.mark.parametrize("threads", [1, 2])
def test_an_engine_works_after_a_fork(threads):
    engine = Engine.load(Settings(threads=threads, cache_bytes=0))
    pair = "The shop opens at nine.", "The store opens at 9."
    context = multiprocessing.get_context("fork")
    expected, scores = engine.compare(*pair).score, context.Queue()
    child = context.Process(target=lambda: scores.put(engine.compare(*pair).score), daemon=True)
    child.start()
    assert scores.get(timeout=120) == expected


@pytest.mark.slow
def test_a_model_damaged_without_a_change_of_size_names_the_command(engine, tmp_path):
    for model in catalogue.MODELS:
        folder = model.folder(tmp_path)
        folder.mkdir()
        for file in model.folder(engine.settings.models).iterdir():
            if (model, file.name) == (catalogue.JUDGE, "graph.onnx"):
                (folder / file.name).write_bytes(b"\xff" * file.stat().st_size)
            else:
                (folder / file.name).symlink_to(file)
    with pytest.raises(UnavailableError, match=r"graph\.onnx has changed.*samesense download"):
        Engine.load(Settings(models=tmp_path)).compare("a bike", "a bicycle")
