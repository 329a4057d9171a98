import csv
import io
import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from samesense.cli.commands import app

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


@pytest.fixture
def run(engine, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for module in ("running", "evaluate", "fit", "dedupe"):  # the models load only once
        monkeypatch.setattr(f"samesense.cli.{module}.load_engine", lambda: engine)
    Path("answers.csv").write_text(ANSWERS)
    Path("tickets.csv").write_text(TICKETS)
    return lambda *arguments: CliRunner().invoke(app, list(map(str, arguments)))


def column(result, name):
    assert result.stdout, result.exception
    return [row[name] for row in csv.DictReader(io.StringIO(result.stdout))]


def test_check_adds_its_columns_and_gates_on_the_pass_rate(run):
    result = run("check", "answers.csv", "--min-pass-rate", 0.3)
    assert (result.exit_code, column(result, "passed")) == (0, ["true", "false", "false"])
    assert column(result, "reason")[1] == "The answer says 30 days, and the reference 14 days."
    assert "1 of 3 answers passed (33.3%)" in result.stderr
    assert run("check", "answers.csv", "--min-pass-rate", 0.5).exit_code == 1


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
    assert "line 4: wrongly failed" in result.stdout and "line 2" not in result.stdout
    [row] = csv.DictReader(io.StringIO(Path("wrong.csv").read_text()))
    assert (row["a"], row["mistake"]) == ("No.", "wrongly failed")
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
    result = run("fit", "answers.csv", "--task", "answer", "--max-error", 0.05, "-o", "p.json")
    assert all(
        text in result.stdout for text in ("line 4: labelled yes", "Before", "Nothing is pro")
    )
    assert json.loads(Path("p.json").read_text())["promise"] is None


def test_fit_suggests_the_rows_that_the_judge_is_unsure_of(run):
    Path("pairs.csv").write_text(
        "a,b\nIt rains.,It rains.\nIt is a big house.,The house is fairly roomy.\n5 kg,7 kg\n"
    )
    run("fit", "pairs.csv", "--suggest", 1, "-o", "to-label.csv")
    assert (
        Path("to-label.csv").read_text()
        == "a,b,label\nIt is a big house.,The house is fairly roomy.,\n"
    )
