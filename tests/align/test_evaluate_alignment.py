import json
from collections import Counter

import pytest

from samesense.align.measure import MEASURES, measure
from samesense.align.wa_files import AlignedPair, Alignment, format_wa, read_wa
from samesense.cli.commands import run
from samesense.errors import InvalidInputError

GOLD = AlignedPair(
    "7",
    ("The", "well-known", "dog", "doesn't", "bark", "."),
    ("The", "well-known", "dog", "barks", ",", "at", "night."),
    (Alignment((0, 1, 2), (0, 1, 2), "EQUI", 5), Alignment((3, 4), (3,), "OPPO", 4)),
)
# The figures of docs/alignment.md: alignment F and type+score F.
MEASURED = {
    ("headlines", True): (0.963, 0.736),
    ("images", True): (0.946, 0.741),
    ("answers-students", True): (0.938, 0.746),
    ("headlines", False): (0.915, 0.688),
    ("images", False): (0.923, 0.725),
}


@pytest.fixture
def gold(tmp_path):
    path = tmp_path / "gold.wa"
    path.write_text(format_wa([GOLD]))
    (tmp_path / "gold.sent1.chunk.txt").write_text("[ The well-known dog ] [ doesn't bark . ]\n")
    (tmp_path / "gold.sent2.chunk.txt").write_text(
        "[ The well-known dog ] [ barks ] [ , ] [ at night. ]\n"
    )
    return path


@pytest.fixture
def command(capsys, engine, monkeypatch):
    monkeypatch.setattr(type(engine), "load", lambda: engine)  # the models load once

    def evaluate(*arguments):
        assert run(["evaluate-alignment", *map(str, arguments)]) == 0
        return capsys.readouterr().out

    return evaluate


def assert_valid(pairs):
    for pair in pairs:
        for side in "ab":
            uses = Counter(token for each in pair.alignments for token in getattr(each, side))
            assert uses == Counter(range(len(getattr(pair, side))))
        for each in pair.alignments:
            assert (each.type == "NOALI") == (not (each.a and each.b))
            assert (each.type == "EQUI") == (each.score == 5)


@pytest.mark.parametrize("flags", [[], ["--gold-chunks"]])
def test_the_command_grades_and_writes_what_it_graded(command, gold, flags):
    output = gold.with_name("out.wa")
    answer = json.loads(command(gold, *flags, "-o", output, "--json"))
    assert (answer["count"], answer["gold_chunks"]) == (1, bool(flags))
    assert [answer[name]["f1"] for name in MEASURES] == [1, 1, 1, 1]
    [written] = read_wa(output)
    assert (written.id, written.a, written.b) == (GOLD.id, GOLD.a, GOLD.b)
    assert_valid([written])
    assert measure([GOLD], [written])["type_score"].f1 == 1


def test_the_table_names_each_measure(command, gold):
    table = command(gold)
    assert table.startswith("1 pair, from raw text")
    assert "Type+score  1.0000  1.0000     1.0000" in table


def test_a_file_without_links_gets_a_warning(command, gold):
    gold.write_text(format_wa([AlignedPair("1", ("Hello",), (), ())]))
    assert "Warning: The gold file links no tokens" in command(gold)


@pytest.mark.parametrize("name", ["gold.wa", "gold.sent1.chunk.txt"])
def test_the_output_never_replaces_an_input(command, gold, name):
    before = gold.with_name(name).read_text()
    with pytest.raises(InvalidInputError, match="also the input"):
        command(gold, "-o", gold.with_name(name))
    assert gold.with_name(name).read_text() == before


def test_a_whole_document_is_refused(command, gold):
    gold.write_text(format_wa([AlignedPair("1", ("word",) * 1000, ("word",), ())]))
    with pytest.raises(InvalidInputError, match="one sentence a side"):
        command(gold)


@pytest.mark.accuracy
@pytest.mark.parametrize(("name", "gold_chunks"), MEASURED)
def test_the_documented_figures_hold(command, data, tmp_path, name, gold_chunks):
    path = data / "ists" / "test" / f"STSint.testinput.{name}.wa"
    flags = ["--gold-chunks"] if gold_chunks else []
    answer = json.loads(command(path, *flags, "-o", tmp_path / "out.wa", "--json"))
    found = answer["alignment"]["f1"], answer["type_score"]["f1"]
    assert found == pytest.approx(MEASURED[name, gold_chunks], abs=0.01)
    assert_valid(read_wa(tmp_path / "out.wa"))
