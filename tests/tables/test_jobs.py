"""Files of answers, of single texts, of key points and of terms."""

import io
import json
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from samesense import SameSenseError
from samesense.files.source import Source
from samesense.tables.answers import open_answers
from samesense.tables.glossary import read_glossary
from samesense.tables.labelled_files import read_labelled
from samesense.tables.lists import as_texts, read_points
from samesense.tables.options import AnswerOptions, LabelOptions, TextOptions
from samesense.tables.texts import open_texts

CASES = Path(__file__).parents[1] / "cases" / "files"
GIVEN = {"reference": ["Paris"]}


def file(content, name=""):
    if isinstance(content, Path):
        return Source(io.BytesIO(content.read_bytes()), name)
    text = content if isinstance(content, str) else json.dumps(content)
    return Source(io.BytesIO(text.encode()), name)


def answers(content, **options):
    return open_answers(file(content), AnswerOptions(**options))


def labelled_answers(content):
    return read_labelled(file(content), LabelOptions(), are_answers=True).gold


def triples(content, **options):
    return [(row.question, row.references, row.answer) for row in answers(content, **options)]


def texts(content, name="list.csv", **options):
    return open_texts(file(content, name), TextOptions(**options))


PROMPTFOO = {
    "prompt": {"raw": "Answer: Where?", "label": "p"},
    "vars": {"question": "Where?"},
    "response": {"output": "Hull"},
    "testCase": {
        "assert": [
            {"type": "similar", "value": ["In Hull", "Hull"]},
            {"type": "not-contains", "value": "York"},
            {"type": "contains-any", "value": ["Hull"]},
        ]
    },
}
FORMS = {
    "own": {"question": "Where?", "references": ["In Hull", "Hull"], "answer": "Hull"},
    "ragas": {
        "user_input": "Where?",
        "retrieved_contexts": ["x"],
        "reference_contexts": ["y"],
        "response": "Hull",
        "reference": ["In Hull", "Hull"],
    },
    "numbered": "Question,Reference 1,Reference 2,Reference 3,Answer\nWhere?,In Hull,Hull,,Hull\n",
    "numpy": "question,answer,ground_truth\nWhere?,Hull,\"['In Hull'\n 'Hull']\"\n",
    "json in csv": 'query;expected;output\nWhere?;["In Hull", "Hull"];Hull\n',
    "teacher": "Name,Question,Model answer,Alternative answer,Pupil's answer,Points\n"
    "Ana,Where?,In Hull,Hull,Hull,3\n",
    "prediction": {"question": "Where?", "answer": ["In Hull", "Hull"], "prediction": "Hull"},
    "squad": {"question": "Where?", "answers": {"text": ["In Hull", "Hull"]}, "prediction": "Hull"},
    "lm-eval, one line": {
        "doc": {"question": "Where?", "answer": "x"},
        "target": "['In Hull', 'Hull']",
        "resps": [[" Hull"]],
        "filtered_resps": ["Hull"],
    },
    "promptfoo line": PROMPTFOO,
    "promptfoo": {
        "evalId": "e",
        "results": {"version": 3, "prompts": [{"raw": "p"}], "results": [PROMPTFOO], "stats": {}},
        "config": {"tests": [{"vars": {}}]},
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_the_columns_are_found_under_each_tools_names(form):
    assert triples(FORMS[form]) == [("Where?", ("In Hull", "Hull"), "Hull")]


def test_the_sample_files():
    assert triples(CASES / "ragas.csv")[0][:2] == (
        "Where is the depot?",
        ("The depot is in Hull.",),
    )
    harness = answers(CASES / "lm-eval.jsonl")
    assert list(harness)[1][2:5] == (
        "Largest ocean?",
        ("Pacific Ocean", "the Pacific"),
        "Pacific Ocean",
    )
    assert harness.used == {
        "question": "doc.question",
        "reference": "target",
        "answer": "filtered_resps",
    }
    assert triples(CASES / "libreoffice-marks.xlsx")[1] == (
        "When did the war end?",
        ("1945",),
        "In 1918",
    )


@pytest.mark.parametrize(
    ("record", "references", "answer"),
    [
        ({"reference": 0, "answer": False}, ("0",), "false"),
        ({"references": [18, True], "answer": 18.5}, ("18", "true"), "18.5"),
        ({"reference": {"k": 1}, "answer": {"k": 1}}, ('{"k": 1}',), '{"k": 1}'),
        ({"reference": "[0, 1]", "answer": None}, ("[0, 1]",), ""),
        ({"references": "[1 2]", "answer": "1"}, ("1", "2"), "1"),
        ({"reference": ["x", "y"], "answer": '["x"]'}, ('["x", "y"]',), '["x"]'),
        ({"target": "9 * 2 = 18\n#### 18", "filtered_resps": ["18"]}, ("18",), "18"),
    ],
)
def test_values_that_are_not_plain_texts(record, references, answer):
    assert triples(record) == [(None, references, answer)]


@given(st.lists(st.text("ab'\"\\,[] \né", max_size=30).map("x{}x".format), min_size=1))
def test_a_list_is_read_however_it_was_printed(items):
    array = np.array(items, dtype=object)
    for cell in (
        json.dumps(items),
        repr(items),
        str(array),
        repr(array),
        repr(list(np.array(items))),
    ):
        assert as_texts(cell) == items


@pytest.mark.parametrize(
    "content",
    [
        "Name,Answer\nAna,It is Paris\n",
        "Candidate,Response\nAna Ruiz,It is Paris\n",
        "Class:,8B\nPupil,What is the capital?,Comment\nAna,It is Paris,a very good try\n",
        "Who sat it,Q1,Mark\nAna Maria de Souza,It is Paris,2\n",
        "Student,Model answer,Student answer\nAna,Lyon,It is Paris\n",
        "Answer\nIt is Paris\n",
        "It is Paris\n",
    ],
)
def test_one_reference_marks_the_answers_and_never_the_names(content):
    assert triples(content, question="Which?", **GIVEN) == [("Which?", ("Paris",), "It is Paris")]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("Name,Answer\nAna,Paris\n", {}, "No column of references.*--reference"),
        ("Name\nAna\nBen\n", GIVEN, "--answer-column"),
        ("Ana Ruiz\nBen Cole\n", GIVEN, "--answer-column"),
        ("ana,42\nben,41\n", GIVEN, "--answer-column"),
        ("Name,Q1,Q2\nAna,it is here,it is there\n", GIVEN, "--answer-column"),
        ("reference,output,response\nx,y,z\n", {}, "'output', 'response'. Set answer_column"),
        ("reference,target,answer\nx,y,z\n", {}, "'reference', 'target'. Set reference_column"),
        ("query,prompt,reference,answer\nw,x,y,z\n", {}, "Set question_column"),
    ],
)
def test_it_asks_where_the_columns_are_not_clear(content, options, message):
    with pytest.raises(SameSenseError, match=message):
        answers(content, **options)


def test_each_column_can_be_named():
    record = {"doc": {"ask": "Where?"}, "x": "In Hull", "y": "Hull", "z": "York", "p": "- a\n- b"}
    names = {"question_column": "doc.ask", "answer_column": "4", "points_column": ["p"]}
    [row] = answers(record, reference_column=["x", "y"], **names)
    assert row[2:] == ("Where?", ("In Hull", "Hull"), "York", ("a", "b"), None, (), False)


def test_points_do_without_a_reference():
    first, second = answers('answer,key points\nx,"1. Light\n2. Water"\ny,\n')
    assert (first.points, first.problem) == (("Light", "Water"), None)
    assert "no reference" in second.problem


def test_likelihoods_are_no_answer():
    [row] = answers({"target": 1, "filtered_resps": [["-1.5", "False"], ["-0.2", "True"]]})
    assert "likelihoods" in row.problem


def test_labelled_answers():
    content = (
        "question,references,answer,score,correct\nWhere?,\"['In Hull', 'Hull']\",York,0.3,no\n"
    )
    gold = labelled_answers(content)
    [pair] = gold.pairs
    assert (pair.a, pair.b, pair.gold, pair.question) == ("York", "In Hull", False, "Where?")
    assert (pair.references, gold.columns["gold"]) == (("In Hull", "Hull"), "correct")
    with pytest.raises(SameSenseError, match="yes or no"):
        labelled_answers(CASES / "teacher-headers.xlsx")


def test_a_public_set_of_labelled_answers(data):
    path = data / "answers" / "kpqa.dev.jsonl"
    gold = labelled_answers(path)
    records = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    assert [pair.gold for pair in gold.pairs] == [record["correct"] for record in records]


TICKETS = ["Hello, my parcel is late", 'The 55" TV, sadly, broke', "Refund £1,000 now, please"]
QUOTED = ['"{}"'.format(text.replace('"', '""')) for text in TICKETS]
LISTS = {
    "list.txt": "\n".join(TICKETS),
    "header.txt": "\n\n".join(["Text", *TICKETS]),
    "bare.csv": "\n".join(TICKETS),
    "quoted.csv": "\n".join(QUOTED),
    "header.csv": "\n".join(["Ticket", *TICKETS]),
    "title.csv": "\n".join(["Open tickets in May", "", "Description", *QUOTED]),
    "unknown header.csv": "\n".join(["Grumble", *QUOTED]),
    "trailing.csv": ",,\n".join(["text", *QUOTED, ""]),
    "ids.csv": "".join(f"T-{number},{text}\n" for number, text in enumerate(QUOTED)),
    "wide.csv": "id,who,status,said\n" + "".join(f"1,Ana Ruiz,open,{text}\n" for text in QUOTED),
    "comments.csv": "\n".join(["# Exported today", "# By Ana", "text", *QUOTED]),
    "nul.txt": "\n".join(TICKETS).replace("late", "late\0\0\0"),
    "titled.csv": "Tickets\nid,text\n" + "".join(f"1,{text}\n" for text in QUOTED),
    "tabs.txt": "".join(f"7\t{text}\n" for text in TICKETS),
    "list.json": TICKETS,
    "objects.json": [{"id": 1, "title": text} for text in TICKETS],
}


@pytest.mark.parametrize("name", LISTS)
def test_a_list_of_texts_in_any_form(name):
    rows = texts(LISTS[name], name)
    assert [row.text for row in rows] == TICKETS
    assert [(one.text, other.text) for one, other in zip(rows, rows, strict=True)] == [
        (text, text) for text in TICKETS
    ]


def test_a_text_that_looks_like_a_header_stays_a_text():
    items = ["Kettle", "Title", "Red kettle, 2 litres", "Kettle"]
    assert [row.text for row in texts("\n".join(items), "list.txt")] == items
    assert texts("Title\nKettle\n", header=False).count() == 2


def test_a_list_may_have_quote_marks_that_a_table_may_not():
    items = ['"Dune" on tape', 'The "big, red" kettle', '"Never closed']
    assert [row.text for row in texts("\n".join(items))] == items
    with pytest.raises(SameSenseError, match="line 1: a cell opens with a quote mark"):
        texts('1,"Dune" on tape\n2,A red kettle\n')


def test_two_columns_of_texts_need_a_choice():
    content = "subject,body\nLate,My parcel is late\n,It broke at once\n"
    with pytest.raises(SameSenseError, match="--column"):
        texts(content)
    assert [row.text for row in texts(content, column=["Subject"])] == ["Late", ""]


def test_texts_are_streamed():
    rows = texts("text\n" + ("a long line, " * 40 + "\n") * 10_000)
    tracemalloc.start()
    try:
        assert sum(1 for _ in rows) == 10_000
        assert tracemalloc.get_traced_memory()[1] < 500_000  # a tenth of the file
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("p.txt", "Light\nWater, and CO2 are used\n1.5 g is made"),
        ("p.txt", "Key points:\n- Light\n* Water, and CO2 are used\n\n•1.5 g is made"),
        ("p.md", "1. Light\n2) Water, and CO2 are used\n(c) 1.5 g is made"),
        ("p.txt", "•\tLight\n•\tWater, and CO2 are used\n•\t1.5 g is made"),
        ("p.txt", "1.\tLight\n2.\tWater, and CO2 are used\n3.\t1.5 g is made"),
        ("p.csv", 'Light\n"Water, and CO2 are used"\n1.5 g is made'),
        ("p.csv", 'Point,Marks\nLight,1\n"Water, and CO2 are used",2\n1.5 g is made,1'),
        ("p.json", ["Light", "Water, and CO2 are used", "1.5 g is made"]),
    ],
)
def test_points(name, content):
    assert read_points(file(content, name)) == ["Light", "Water, and CO2 are used", "1.5 g is made"]


@pytest.mark.parametrize(
    "content",
    [
        "a,b,same\nPTO,leave,\ngross,net,no\nPTO,leave,yes\n",
        "Same;Note;Term;Synonym\n;x;PTO;leave\n0;;gross;net\n",
        "PTO,leave\ngross,net,no\n",
        [{"a": "PTO", "b": "leave"}, {"a": "gross", "b": "net", "same": False}],
    ],
)
def test_a_glossary(content):
    assert read_glossary(file(content)) == [("PTO", "leave", True), ("gross", "net", False)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b,same\nx,y,maybe\n", "line 2: 'maybe' is not yes or no"),
        ("a,b\nx,\n", "line 2: the row needs two terms"),
        ("a,b,same\nx,y,yes\ny,x,no\n", "line 3: line 2 says the opposite"),
        ("a,b,alike\nx,y,no\n", "Name it 'same'"),
        ("a,b\n", "no terms"),
    ],
)
def test_a_bad_glossary(content, message):
    with pytest.raises(SameSenseError, match=message):
        read_glossary(file(content))
