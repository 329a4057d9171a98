"""Reading quizzes, teachers' workbooks, and the files of promptfoo and lm-evaluation-harness."""

import io
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from samesense import SameSenseError
from samesense.files.source import Source
from samesense.tables.answers import QuizRows, open_answers
from samesense.tables.lists import split_points
from samesense.tables.options import AnswerOptions

CASES = Path(__file__).parents[1] / "cases" / "files"
MODEL = "Plants use energy from sunlight to turn carbon dioxide and water into glucose and oxygen."
CLASS = "Name|Answer\nAna|It is Paris\nBen|It is Lyon"
QUIZ = "Name|Q1|Q2\nAna|Paris|4\nBen|Lyon|5"
MARKED_QUIZ = [("Paris", ("Paris",)), ("4", ("4",)), ("Lyon", ("Paris",)), ("5", ("4",))]


def workbook(**tabs):
    """Each tab is a text with a bar between its cells."""
    book = Workbook()
    book.remove(book.active)
    for title, text in tabs.items():
        sheet = book.create_sheet(title.replace("_", " "))
        for row in text.split("\n"):
            sheet.append([cell or None for cell in row.split("|")])
    book.save(file := io.BytesIO())
    return file.getvalue()


def as_csv(text):
    return text.replace("|", ",").encode()


def read(content, **options):
    if isinstance(content, Path):
        content = content.read_bytes()
    elif not isinstance(content, bytes):
        content = content.encode() if isinstance(content, str) else json.dumps(content).encode()
    return open_answers(Source(io.BytesIO(content)), AnswerOptions(**options), may_be_quiz=True)


def pairs(rows):
    return [(row.answer, row.references) for row in rows if not row.is_left_out]


def codes(rows):
    return [warning.code for warning in rows.warnings]


def refusal(content, **options):
    with pytest.raises(SameSenseError) as raised:
        read(content, **options)
    return raised.value.code


@pytest.mark.parametrize(
    "names",
    [
        "Question {},Response {},Right answer {}",
        "Q{},Q{} answer,Q{} correct answer",
        "q{}_question,q{}_response,q{}_expected",
        "question_{},answer_{},reference_{}",
        "Question {} (2 marks),Student answer ({}),Model answer ({})",
        "Question {}a,Answer to question {}a,Mark scheme Q{}(a)",
        "Question 1.{},Pupil's answer 1.{},Answer key 1.{}",
        "Q{},A{},Key {}",
        "Question #{},Response #{},Answer #{}",
        "Question 0{},{}. Answer,{}. Solution",
    ],
)
def test_each_response_of_a_quiz_has_its_own_question_and_right_answer(names):
    header = ",".join(names.format(number, number, number) for number in (1, 2))
    rows = read(f"Name,{header}\nAna,Where?,Paris,Paris,Sum?,4,4\nBen,Where?,Lyon,Paris,Sum?,5,4\n")
    assert pairs(rows) == MARKED_QUIZ
    assert [row.question for row in rows] == ["Where?", "Sum?"] * 2
    assert (rows.count(), rows.warnings) == (2, [])


@given(st.permutations(range(36)))
def test_the_order_of_a_quizs_columns_does_not_matter(order):
    roles = ("Question", "Response", "Right answer")
    names = [f"{role} {number}" for number in range(1, 13) for role in roles]
    header = ",".join(names[index] for index in order)
    rows = read(f"{header}\n{header.replace(' ', ' is ').replace('is ', 'is no ')}\n")
    assert len(rows.questions) == 12
    for number, row in zip(rows.questions, rows, strict=True):
        assert (row.question, row.answer, row.references) == (
            f"Question is no {number}",
            f"Response is no {number}",
            (f"Right is no answer is no {number}",),
        )


@pytest.mark.parametrize(
    "content",
    [
        as_csv("Name|Q1|Q1 key|Q2|Q2 key\nAna|Paris|Paris|4|4\nBen|Lyon|Paris|5|4"),
        as_csv("Name|Q1|Q2\nANSWER KEY|Paris|4\nAna|Paris|4\nBen|Lyon|5"),
        as_csv(f"{QUIZ}\nCorrect answer|Paris|4\nClass average|0.5|0.5"),
        as_csv(f"Model answer|Paris|4\n{QUIZ}"),
        as_csv("Id|1|2\nAnswer key|Paris|4\n7|Paris|4\n8|Lyon|5"),
        as_csv("Response A|Key A|Response B|Key B\nParis|Paris|4|4\nLyon|Paris|5|4"),
        workbook(Class=QUIZ, Key="Question|Answer\n2|4\n1|Paris"),
        workbook(
            Other="No.|Question|Model answer\nQ1|Where is it?|Paris\nQ2|What is 2+2?|4", B=QUIZ
        ),
        workbook(
            Class=QUIZ, Mark_scheme="Question|Correct answer|Points\n1. Where?|Paris|1\n2. Sum?|4|2"
        ),
    ],
    ids=[
        "columns",
        "key row",
        "key and average",
        "key on top",
        "bare",
        "letters",
        "tab",
        "unnamed tab",
        "worth",
    ],
)
def test_a_quiz_with_only_numbers_above_its_answers(content):
    assert pairs(read(content)) == MARKED_QUIZ


def test_a_question_may_stand_in_its_columns_name():
    rows = read("Name,Q1: Where is it?,2. What is 2+2?\nKey,Paris,4\nAna,Paris,4\nBen,Lyon,5\n")
    assert pairs(rows) == MARKED_QUIZ
    assert [row.question for row in rows][2:4] == ["Where is it?", "What is 2+2?"]


@pytest.mark.parametrize("answer", ["Answer", "Response", "Answer 1"])
def test_numbered_references_beside_one_answer_are_alternatives(answer):
    rows = read(f"Reference 1,Reference 2,{answer}\nHull,In Hull,It is in Hull\n")
    assert not isinstance(rows, QuizRows)
    assert pairs(rows) == [("It is in Hull", ("Hull", "In Hull"))]


def test_one_question_of_a_quiz_has_only_its_own_right_answer():
    rows = read(CASES / "quiz.csv", answer_column="Response 2")
    assert pairs(rows) == [(answer, ("heart",)) for answer in ("the heart", "the liver", "lungs")]
    alone = read("Question 1,Response 1,Right answer 1\nWhere is the tower?,Lyon,Paris\n")
    assert pairs(alone) == [("Lyon", ("Paris",))]


def test_a_question_that_cannot_be_marked_is_named():
    header = "Response 1,Right answer 1,Response 2,Right answer 2,Response 3,Right answer 3,Key 4"
    rows = read(f"{header}\nx,x,An essay,-,y,y,z\n")
    assert list(rows.questions) == ["1", "3"]
    assert sorted(codes(rows)) == ["questions_not_marked", "questions_without_answers"]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (CASES / "quiz.csv", {"reference": ["heart"]}),
        (CASES / "quiz.csv", {"reference_column": ["Right answer 1"]}),
        ("Answer,Reference,Answer.1,Reference.1\nx,x,y,y\n", {}),
    ],
)
def test_what_can_only_be_meant_for_one_question_needs_its_column(content, options):
    assert refusal(content, **options) == "several_answer_columns"


def test_a_quiz_past_the_limit_is_refused():
    header = ",".join(f"Answer {number},Key {number}" for number in range(1, 202))
    assert refusal(f"{header}\n{'x,' * 401}x\n") == "too_many_questions"


def test_a_quiz_is_not_read_as_labelled_answers():
    with pytest.raises(SameSenseError, match="'Response 1', 'Response 2'"):
        open_answers(Source(io.BytesIO((CASES / "quiz.csv").read_bytes())), AnswerOptions())


@pytest.mark.parametrize(
    ("name", "points"),
    [
        ("numbered-points", 3),
        ("points-in-one-cell", 3),
        ("mark-scheme-tab", 3),
        ("model-answer-on-top", 0),
    ],
)
def test_the_teachers_workbooks(name, points):
    rows = read(CASES / f"{name}.xlsx")
    assert [row.cells[0].split()[0] for row in rows] == ["Asha", "Ben", "Chloe", "Dev"]
    assert {(row.references, len(row.points)) for row in rows} == {((MODEL,), points)}
    assert list(rows)[1].answer == "They use sunlight."
    assert set(codes(rows)) <= {"mark_scheme_found"}


@pytest.mark.parametrize("write", [as_csv, lambda text: workbook(Class=text)], ids=["csv", "xlsx"])
@pytest.mark.parametrize(
    ("text", "question", "points"),
    [
        (f"Question|Where?\nModel answer|Paris\n\n{CLASS}", "Where?", ()),
        (f"Geography\nQuestion:|Where?\nCorrect answer:|Paris\n{CLASS}", "Where?", ()),
        (f"Class|8B\nQuestion|Where?\nModel answer|Paris\n{CLASS}", "Where?", ()),
        ("No|Answer\nModel answer|Paris\n1|It is Paris\n2|It is Lyon", None, ()),
        (f"Question: Where?\nModel answer: Paris\n{CLASS}", "Where?", ()),
        (
            f"Model answer|Paris\nKey points|a city\n|in France\n{CLASS}",
            None,
            ("a city", "in France"),
        ),
        (
            f"Model answer|Paris\nKey point 1|a city\nKey point 2|big\n{CLASS}",
            None,
            ("a city", "big"),
        ),
        ("Name|Answer\nMODEL ANSWER|Paris\nAna|It is Paris\nBen|It is Lyon", None, ()),
        (
            f"{CLASS}\nMark scheme|Paris\nKey points|a city; in France",
            None,
            ("a city", "in France"),
        ),
    ],
)
def test_a_mark_scheme_on_the_sheet(write, text, question, points):
    rows = read(write(text))
    assert [row[2:6] for row in rows if not row.is_left_out] == [
        (question, ("Paris",), answer, points) for answer in ("It is Paris", "It is Lyon")
    ]
    assert codes(rows) == ["mark_scheme_found"]


@pytest.mark.parametrize(
    ("tabs", "points"),
    [
        ({"Sheet2": "Question|Model answer\nWhere?|Paris"}, ()),
        ({"Answer_key": "Question|Answer\nWhere?|Paris"}, ()),
        ({"Sheet2": "Question|Where?\nModel answer|Paris\nKey points|a city"}, ("a city",)),
        (
            {"Rubric": "Question|Model answer|Key points\nWhere?|Paris|a city\n||big"},
            ("a city", "big"),
        ),
        ({"Sheet2": "Model answer|Key points\nParis|a city\n|big"}, ("a city", "big")),
    ],
)
def test_a_mark_scheme_on_another_tab(tabs, points):
    rows = read(workbook(**tabs, Class=CLASS))
    assert (rows.sheet.tab, {(row.references, row.points) for row in rows}) == (
        "Class",
        {(("Paris",), points)},
    )


def test_a_typed_model_answer_replaces_the_scheme_which_is_still_not_marked():
    for content in (CASES / "mark-scheme-tab.xlsx", CASES / "model-answer-on-top.xlsx"):
        rows = read(content, reference=["Light."])
        assert [(row.references, row.points) for row in rows] == [(("Light.",), ())] * 4
    rows = read(as_csv(f"{CLASS}\nModel answer|Paris"), reference=["Lyon"])
    assert [row.is_left_out for row in rows] == [False, False, True]


TWO_QUESTIONS = "Question|Model answer\nWhere?|Paris\nWhen?|1889"


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (workbook(Class=CLASS, Other=TWO_QUESTIONS), "mark_scheme_unclear"),
        (as_csv(f"{CLASS}\nModel answer|Paris\nCy|1900\nModel answer|1889"), "mark_scheme_unclear"),
        (
            as_csv(f"Question|Where?\nModel answer|Paris\nQuestion|When?\n{CLASS}"),
            "mark_scheme_unclear",
        ),
        (
            workbook(Class=CLASS, A="Model answer\nParis", B="Model answer\nLyon"),
            "several_mark_schemes",
        ),
        (workbook(Class=QUIZ, Other=TWO_QUESTIONS), "no_scheme_for_questions"),
        (workbook(A=CLASS, B=CLASS, Key="Model answer\nParis"), "several_sheets"),
        (
            workbook(Class="Question|Answer\nWhere?|Paris\nWhen?|1889", Key="Model answer\nParis"),
            "mark_scheme_has_one_question",
        ),
        (workbook(Mark_scheme="Answer|Key points\nParis|a city"), "sheet_is_mark_scheme"),
        (as_csv("Question|Model answer|Key points\nWhere?|Paris|a city"), "only_model_answers"),
        (as_csv("Name|Answer\nModel answer|Paris"), "no_rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_it_asks_where_the_mark_scheme_is_not_clear(content, code):
    assert refusal(content) == code


def test_a_name_that_is_also_a_caption_stays_a_row():
    tests = read("name,reference,answer\nmean,4,4\nTarget,a shop,a store\nkey,C,C major\n")
    assert len(pairs(tests)) == 3
    people = read("First name,Last name,Answer\nAna,Key,Paris\n", reference=["Paris"])
    assert len(pairs(people)) == 1


@pytest.mark.parametrize(
    ("cell", "points"),
    [
        ("light; water (rain; dew); 1.5 g;", ["light", "water (rain; dew)", "1.5 g"]),
        ("1. light 2. water, 3. 1.5 g", ["light", "water", "1.5 g"]),
        ("(a) light (b) water", ["light", "water"]),
        ("• light • water", ["light", "water"]),
        ("light | |x| is 2", ["light", "|x| is 2"]),
        ("It boils; it steams\nIt cools", ["It boils; it steams", "It cools"]),
        ('["It boils; it steams"]', ["It boils; it steams"]),
        ("It ends on day 2. Then it cools", ["It ends on day 2. Then it cools"]),
    ],
)
def test_several_key_points_in_one_cell(cell, points):
    assert split_points(cell) == points


def test_a_teachers_verdicts_under_numbered_criteria_are_no_key_points():
    rows = read("Answer,Reference,Criterion 1,Criterion 2\nx,x,met,met\ny,x,not met,not met\n")
    assert [row.points for row in rows] == [(), ()]


def test_points_that_may_be_several_get_a_warning():
    rows = read('Answer,Key points\nx,"uses light, takes in water, makes sugar"\n')
    assert codes(rows) == ["points_read_as_one"]


def test_each_line_of_several_filters_has_what_the_model_wrote():
    rows = read(CASES / "lm-eval-two-filters.jsonl")
    assert pairs(rows) == [("The answer is 18.", ("18",)), ("The answer is 42.", ("42",))] * 2
    assert codes(rows) == ["several_filters"]


@pytest.mark.parametrize(
    ("resps", "filtered", "answer"),
    [
        ([["It is 18."]], "[invalid]", "It is 18."),
        ([["It is 18."]], "18", "18"),
        ([["1", "18", "18"]], "18", "18"),
    ],
)
def test_a_filter_counts_where_it_found_something(resps, filtered, answer):
    sample = {"target": "18", "resps": resps, "filtered_resps": [filtered], "filter": "one"}
    assert pairs(read([sample])) == [(answer, ("18",))]


def test_a_vote_among_several_responses_keeps_its_filter():
    sample = {"target": "18", "resps": [["1", "18", "18"]]}
    filters = {"first": "1", "majority": "18"}
    lines = [sample | {"filter": name, "filtered_resps": [text]} for name, text in filters.items()]
    assert [row.answer for row in read(lines)] == ["1", "18"]


def promptfoo(*assertions):
    variables = {"city": "Paris", "place": {"river": "Seine"}, "all": ["a", "b"], "f": "file://x"}
    listed = [{"type": kind, "value": value} for kind, value in assertions]
    return read([{"response": {"output": "x"}, "testCase": {"vars": variables, "assert": listed}}])


@pytest.mark.parametrize(
    ("assertions", "references", "points"),
    [
        ([("equals", "{{ city }} on the {{place.river}}")], ("Paris on the Seine",), ()),
        ([("icontains", "{{city}}")], ("Paris",), ()),
        ([("contains-any", "{{all}}")], ("a", "b"), ()),
        ([("contains-all", ["{{city}}", "Rome"])], (), ("Paris", "Rome")),
        ([("contains", "Paris"), ("contains", "Rome")], (), ("Paris", "Rome")),
        ([("similar", "In Paris"), ("contains-any", ["a", "b"])], ("a", "b"), ("In Paris",)),
    ],
)
def test_promptfoos_assertions_are_rendered_and_must_all_hold(assertions, references, points):
    [row] = promptfoo(*assertions)
    assert (row.references, row.points, row.problem) == (references, points, None)


@pytest.mark.parametrize(
    "value", ["{{town}}", "{{city | upper}}", "{% if a %}", "file://a", "{{f}}"]
)
def test_an_assertion_that_cannot_be_rendered_makes_a_bad_row(value):
    [row] = promptfoo(("equals", value))
    assert row.problem.code == "assertion_not_rendered"


def test_assertions_that_are_not_checked_are_named():
    [warning] = promptfoo(("equals", "x"), ("not-contains", "y"), ("latency", None)).warnings
    assert "'latency', 'not-contains'" in warning
    [row] = promptfoo(("contains-any", ["a", "b"]), ("contains-any", ["c", "d"]))
    assert row.problem.code == "assertions_have_several_choices"
