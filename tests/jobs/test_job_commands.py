import csv
import io
import json
from contextlib import contextmanager
from pathlib import Path

import pytest
from typer.testing import CliRunner

from samesense.cli.commands import app
from samesense.cli.running import TerminalContext
from samesense.core.context import Stage

FILES = Path(__file__).parent.parent / "cases" / "files"
ANSWERS = """question,reference,answer,correct
How long is the trial?,14 days,Two weeks.,yes
How long is the trial?,14 days,30 days,no
Is it free?,Yes,No.,yes
"""
TICKETS = """id,title
1,How do I reset my password?
2,<b>Where</b> is my order & <script>?
3,how can i reset my password
4,
5,<b>Where</b> is my order & <script>?
"""
DOUBTFUL = """reference,answer
14 days,Two weeks.
It is a big house.,The house is fairly roomy.
14 days,30 days
"""
OPEN, PRICE = "The pool is open from 7 am to 9 pm.", "A swim costs £6 for adults."
INVENTED = "Pensioners get 12 free towels on Tuesdays."
RAGAS = [
    {"retrieved_contexts": [OPEN, PRICE], "response": OPEN},
    {"retrieved_contexts": [OPEN, PRICE], "response": f"{PRICE} {INVENTED}", "reference": PRICE},
    {"retrieved_contexts": [], "response": PRICE, "reference": PRICE},
]
ORDER, LOOSE = "Where is my order?", "Can you tell me where my package is?"
FRENCH = "Où est donc la gare de cette ville?"


@pytest.fixture
def run(engine, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("samesense.cli.running.load_engine", lambda: engine)
    Path("answers.csv").write_text(ANSWERS)
    Path("tickets.csv").write_text(TICKETS)
    Path("doubtful.csv").write_text(DOUBTFUL)
    Path("ragas.jsonl").write_text("\n".join(map(json.dumps, RAGAS)))
    Path("loose.csv").write_text(f"id,title\n1,{ORDER}\n2,{LOOSE}\n3,{LOOSE}\n")
    return lambda *arguments: CliRunner().invoke(app, list(map(str, arguments)))


def column(result, name):
    assert result.stdout, result.exception
    return [row[name] for row in csv.DictReader(io.StringIO(result.stdout))]


@contextmanager
def interrupted(monkeypatch, after_rows):
    """Ctrl+C comes once so many rows have been compared."""
    advance = TerminalContext.advance

    def advance_or_stop(context, done):
        if context.progress.stage is Stage.COMPARING and done > after_rows:
            raise KeyboardInterrupt
        advance(context, done)

    with monkeypatch.context() as patch:
        patch.setattr(TerminalContext, "advance", advance_or_stop)
        yield


def test_check_adds_its_columns_and_gates_on_the_pass_rate(run):
    result = run("check", "answers.csv", "--min-pass-rate", 0.3)
    assert (result.exit_code, column(result, "passed")) == (0, ["true", "false", "false"])
    assert column(result, "reason")[1] == "The answer says 30 days, and the reference 14 days."
    assert "1 of 3 answers passed (33.3%)" in result.stderr
    assert run("check", "answers.csv", "--min-pass-rate", 0.5).exit_code == 1


def test_check_counts_what_is_not_sure_and_takes_the_users_line(run):
    result = run("check", "doubtful.csv")
    assert column(result, "passed") == ["true", "true", "false"]
    assert column(result, "sure") == ["true", "false", "true"]
    assert "2 of 3 answers passed (66.7%). 1 not sure (1 passed, 0 failed)." in result.stderr
    strict = run("check", "doubtful.csv", "--min-probability", 0.99, "--min-pass-rate", 0.5)
    assert (strict.exit_code, column(strict, "passed")) == (1, ["true", "false", "false"])
    assert "1 not sure (0 passed, 1 failed)" in strict.stderr


@pytest.mark.parametrize(
    ("options", "second"), [((), "true"), (("--min-probability", 0.99), "false")]
)
def test_a_check_resumes_only_with_the_same_minimum(run, monkeypatch, options, second):
    with interrupted(monkeypatch, after_rows=2):
        assert "give the same command again" in run("check", "doubtful.csv", "-o", "out.csv").stderr
    result = run("check", "doubtful.csv", "-o", "out.csv", *options)
    assert ("going on after the 2 rows" in result.stderr) == (not options)
    assert "1 not sure" in result.stderr
    rows = csv.DictReader(io.StringIO(Path("out.csv").read_text()))
    assert [row["passed"] for row in rows] == ["true", second, "false"]


def test_a_quiz_is_marked_in_one_run(run):
    result = run("check", FILES / "quiz.csv", "--min-pass-rate", 0.5)
    assert (result.exit_code, column(result, "Last name")) == (0, ["Aa", "Bb", "Cc"])
    assert column(result, "passed_1") == ["true", "true", "false"]
    assert column(result, "passed_2") == ["true", "false", "false"]
    assert column(result, "questions_passed") == ["2", "1", "0"]
    assert column(result, "mark") == ["1.0", "0.5", "0.0"]
    assert "3 of 6 answers passed" in result.stderr
    assert "a quiz of 3 rows. Passes by question: 1: 2, 2: 1." in result.stderr


def test_an_answer_that_cannot_be_checked_leaves_the_pupils_mark_open(run):
    Path("quiz.csv").write_text("Answer 1,Key 1,Answer 2,Key 2\n4,4,5,5\n4,4,5,\n")
    result = run("check", "quiz.csv")
    assert (result.exit_code, column(result, "mark")) == (1, ["1.0", ""])
    assert "has no reference" in column(result, "reason_2")[1]


def test_a_quiz_resumes_within_a_row_and_its_key_is_not_marked(run, monkeypatch):
    Path("quiz.csv").write_text("Name,Q1,Q2\nAnswer key,4,5\nAna,4,5\nBen,4,6\n")
    with interrupted(monkeypatch, after_rows=3):
        run("check", "quiz.csv", "-o", "out.csv")
    result, whole = run("check", "quiz.csv", "-o", "out.csv"), run("check", "quiz.csv")
    assert "going on after" in result.stderr and "3 of 4 answers passed" in result.stderr
    assert Path("out.csv").read_text() == whole.stdout
    assert column(whole, "questions_passed") == ["", "2", "1"]
    assert "line 2: 'Answer key' is no pupil" in whole.stderr


@pytest.mark.parametrize(
    ("name", "passed"),
    [
        ("lm-eval-two-filters.jsonl", ["true"] * 4),
        ("promptfoo-template.json", ["true", "false"]),  # the second lacks Rome
    ],
)
def test_the_pass_rates_of_other_tools_files(run, name, passed):
    assert column(run("check", FILES / name), "passed") == passed


def test_an_answer_with_all_that_promptfoo_asks_for_passes(run):
    results = (FILES / "promptfoo-template.json").read_text().replace("Madrid", "Rome")
    Path("results.json").write_text(results)
    assert column(run("check", "results.json"), "passed") == ["true", "true"]


def test_check_finds_the_contexts_and_names_what_they_do_not_support(run):
    result = run("check", "ragas.jsonl")
    assert (result.exit_code, column(result, "passed")) == (0, ["true", "false", "true"])
    assert column(result, "unsupported") == ["", INVENTED, ""]
    assert f'line 2: no source supports "{INVENTED[:-1]}"' in result.stderr
    assert "1 answer had an unsupported claim, and 1 had no sources" in result.stderr
    row = json.loads(run("check", "ragas.jsonl", "--format", "jsonl").stdout.splitlines()[1])
    assert row["unsupported"] == [INVENTED] and "unchecked" not in row
    assert [claim["supported"] for claim in row["claims"]] == [True, False]
    assert 1 in [evidence["source"] for evidence in row["claims"][0]["evidence"]]


def test_check_takes_only_the_references_or_only_the_sources(run):
    result = run("check", "ragas.jsonl", "--only", "references")
    assert column(result, "passed") == ["", "true", "true"]
    assert column(result, "unchecked") == ["", INVENTED, ""]
    result = run("check", "ragas.jsonl", "--only", "sources")
    assert column(result, "passed") == ["true", "false", ""]
    assert "line 3: the row has no sources" in result.stderr
    refused = run("check", "ragas.jsonl", "--only", "sources", "--reference", "x")
    assert "--only" in str(refused.exception)


def test_a_check_of_sources_resumes(run, monkeypatch):
    with interrupted(monkeypatch, after_rows=2):
        run("check", "ragas.jsonl", "-o", "out.jsonl")
    result = run("check", "ragas.jsonl", "-o", "out.jsonl")
    assert "going on after the 2 rows" in result.stderr and "line 2: no source" in result.stderr
    assert Path("out.jsonl").read_text() == run("check", "ragas.jsonl", "--format", "jsonl").stdout


def test_evaluate_ignores_the_contexts(run):
    def figures(content):
        Path("labelled.csv").write_text(content)
        return json.loads(run("evaluate", "labelled.csv", "--task", "answer", "--json").stdout)

    head, *rows = ANSWERS.splitlines()
    with_contexts = "\n".join([f"{head},contexts", *(f"{row},Snow fell." for row in rows)])
    assert figures(with_contexts) == figures(ANSWERS)


@pytest.mark.parametrize("command", [("check", "answers.csv"), ("dedupe", "tickets.csv")])
@pytest.mark.parametrize("value", ["90", "nan"])
def test_a_minimum_that_is_no_probability_is_refused_before_any_output(run, command, value):
    result = run(*command, "--min-probability", value)
    assert "from 0 to 1" in str(result.exception) and not result.stdout


@pytest.mark.parametrize(
    ("command", "name", "ours"),
    [("score", "sure", "true"), ("check", "sure", "true"), ("dedupe", "possible_duplicate_of", "")],
)
def test_the_users_own_column_of_that_name_loses_nothing(run, command, name, ours):
    Path("own.csv").write_text(f"reference,answer,{name}\n14 days,14 days,mine\n")
    options = ["--column", "answer"] if command == "dedupe" else []
    result = run(command, "own.csv", *options)
    assert (column(result, name), column(result, f"samesense_{name}")) == (["mine"], [ours])


def test_score_says_what_is_sure_except_for_a_papers_method(run):
    assert column(run("score", "doubtful.csv"), "sure")[1:] == ["false", "true"]
    assert column(run("score", "doubtful.csv", "--method", "overlap"), "sure") == [""] * 3


def test_check_marks_a_class_against_one_answer_and_its_points(run):
    Path("class.csv").write_text(
        "Name,Answer\nAda Park,Plants absorb carbon dioxide and release oxygen.\n"
        "Bo Reed,Plants absorb carbon dioxide.\nCy Moss,\n"
    )
    Path("points.txt").write_text("- Plants absorb carbon dioxide.\n- Plants release oxygen.\n")
    reference = "Plants take in carbon dioxide and give out oxygen."
    result = run("check", "class.csv", "--reference", reference, "--points", "points.txt")
    assert column(result, "mark") == ["1.0", "0.5", "0.0"]
    assert column(result, "passed") == ["true", "false", "false"]
    assert column(result, "missing_points")[1] == "Plants release oxygen."


@pytest.mark.parametrize("name", ["ragas.csv", "lm-eval.jsonl"])
def test_check_reads_other_tools_files(run, name):
    result = run("check", FILES / name)
    assert result.exit_code == 0 and "true" in column(result, "passed")


def test_evaluate_leads_with_the_mistakes_and_writes_them(run):
    options = "--task", "answer", "--mistakes", "wrong.csv", "--report", "report.html"
    result = run("evaluate", "answers.csv", *options)
    assert result.stdout.startswith("1 of 3 wrong: 0 wrongly passed, 1 wrongly failed.")
    assert "Sure of 3 of 3 (100.0%), and then right on 66.7%: 0 wrongly passed" in result.stdout
    assert "line 4: wrongly failed" in result.stdout and "line 2" not in result.stdout
    [row] = csv.DictReader(io.StringIO(Path("wrong.csv").read_text()))
    assert (row["a"], row["mistake"], row["sure"]) == ("No.", "wrongly failed", "true")
    assert "When it is sure" in Path("report.html").read_text()
    assert "Probability against the share of yes" in Path("report.html").read_text()


def test_evaluate_recommends_nothing_that_is_no_better_than_chance(run):
    rows = (f"word{n} x,word{n} {'x' if n % 2 else 'y'},{n % 4 < 2}\n" for n in range(40))
    Path("noise.csv").write_text("a,b,label\n" + "".join(rows))
    result = run("evaluate", "noise.csv", "--method", "overlap")
    assert "no better than chance" in result.stdout and "Best rule" not in result.stdout


def test_dedupe_keeps_every_row_and_reports_the_least_sure_first(run):
    result = run("dedupe", "tickets.csv", "--report", "groups.html")
    assert column(result, "id") == list("12345")
    assert column(result, "group") == ["1", "2", "1", "", "2"]
    assert column(result, "keep") == ["true", "true", "false", "true", "false"]
    assert "2 duplicates in 2 groups, among 5 rows of 'title'" in result.stderr
    page = Path("groups.html").read_text()
    assert page.index("password") < page.index("my order") and "<script" not in page


def test_dedupe_against_another_list(run):
    Path("known.txt").write_text("Do you ship to Norway?\nHow do I reset my password?\n")
    result = run("dedupe", "tickets.csv", "--column", "title", "--against", "known.txt")
    assert column(result, "keep") == ["false", "true", "false", "true", "true"]
    assert column(result, "duplicate_of")[2] == "How do I reset my password?"


def test_dedupe_keeps_a_possible_duplicate_and_names_the_other_row(run):
    result = run("dedupe", "loose.csv", "--report", "groups.html")
    assert column(result, "keep") == ["true", "true", "false"]
    assert column(result, "group") == ["", "1", "1"]
    assert column(result, "possible_duplicate_of") == ["", ORDER, ""]
    assert 0.5 < float(column(result, "probability")[1]) < 0.9
    assert "1 possible duplicate kept" in result.stderr
    assert f"{ORDER} (line 2)  ?  {LOOSE} (line 3)" in result.stderr
    assert "Line 3 may be a duplicate of line 2," in Path("groups.html").read_text()

    Path("again.csv").write_text(result.stdout)
    every_yes = run("dedupe", "again.csv", "--min-probability", 0.5)
    assert column(every_yes, "samesense_keep") == ["true", "false", "false"]
    assert column(every_yes, "samesense_possible_duplicate_of") == [""] * 3
    assert "of 'title'" in every_yes.stderr and "possible" not in every_yes.stderr


def test_a_possible_duplicate_of_another_lists_row_names_that_list(run):
    Path("known.txt").write_text(f"Do you ship to Norway?\nIs it <b>free?\n{ORDER}\n")
    result = run("dedupe", "loose.csv", "--against", "known.txt", "--report", "groups.html")
    assert column(result, "keep") == ["false", "true", "true"]
    assert column(result, "duplicate_of") == [ORDER, "", ""]
    assert column(result, "possible_duplicate_of") == ["", ORDER, ORDER]
    assert f"{ORDER} (line 3 of known.txt)  ?  {LOOSE} (line 4)" in result.stderr
    assert "Line 4 may be a duplicate of line 3 of known.txt" in Path("groups.html").read_text()


def test_a_possible_duplicate_stays_text_in_the_sheet_the_terminal_and_the_report(run):
    Path("odd.csv").write_text(f"title\n={ORDER} <x>\x1b\n={ORDER.lower()} <x>\x1b\n")
    result = run("dedupe", "odd.csv", "--report", "groups.html", "--min-probability", 1)
    assert column(result, "possible_duplicate_of")[1].startswith(f"'={ORDER}")
    assert "\x1b" not in result.stderr and "<x>" not in Path("groups.html").read_text()


def test_dedupe_names_the_lines_that_are_not_english(run):
    Path("mixed.txt").write_text(f"{ORDER}\n{FRENCH}\n")
    Path("known.txt").write_text(f"{FRENCH}\n{ORDER}\n")
    result = run("dedupe", "mixed.txt", "--against", "known.txt", "--report", "groups.html")
    for where in ("mixed.txt: line 2", "known.txt: line 1"):
        warning = f"{where}: The text does not look like English"
        assert warning in result.stderr and warning in Path("groups.html").read_text()


def test_fit_writes_a_profile_that_the_other_commands_use(run):
    Path("terms.csv").write_text("a,b,same\nZQ,annual leave,yes\n")
    Path("pairs.csv").write_text("a,b\nWhat is ZQ?,What is annual leave?\n")
    assert (
        run("fit", "--task", "duplicate", "--glossary", "terms.csv", "-o", "p.json").exit_code == 0
    )
    assert column(run("score", "pairs.csv"), "same") == ["false"]
    result = run("score", "pairs.csv", "--profile", "p.json")
    assert (column(result, "same"), column(result, "rewordings")) == (
        ["true"],
        ["ZQ in a, annual leave in b"],
    )


def test_fit_prints_before_and_after_and_the_doubtful_labels(run):
    result = run("fit", "answers.csv", "--task", "answer", "-o", "p.json")
    assert all(text in result.stdout for text in ("line 4: labelled yes", "Before"))
    assert json.loads(Path("p.json").read_text())["promise"] is None


def test_a_promise_that_cannot_be_made_fails_and_writes_no_profile(run):
    result = run("fit", "answers.csv", "--task", "answer", "--max-error", 0.05, "-o", "p.json")
    assert result.exit_code == 1 and "cannot be promised" in str(result.exception)
    assert not Path("p.json").exists()


def test_fit_suggests_the_rows_that_the_judge_is_unsure_of(run):
    Path("pairs.csv").write_text(
        "a,b\nIt rains.,It rains.\nIt is a big house.,The house is fairly roomy.\n5 kg,7 kg\n"
    )
    run("fit", "pairs.csv", "--suggest", 1, "-o", "to-label.csv")
    assert (
        Path("to-label.csv").read_text()
        == "a,b,label\nIt is a big house.,The house is fairly roomy.,\n"
    )
