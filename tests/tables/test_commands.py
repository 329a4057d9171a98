import csv
import io
import json
import os
import signal
import subprocess
import sys
import time
import tracemalloc
from functools import partial
from pathlib import Path

import pytest
from typer.testing import CliRunner

from samesense import SameSenseError
from samesense.cli.commands import app
from samesense.files import decoding
from samesense.files.paths import replacing_bytes

CONTRAST = Path(__file__).parents[1] / "cases" / "contrast.jsonl"
OVERLAP = ("--method", "overlap")
KNOWN_RUNS = {
    "ukp-run2": [0.8239, 0.8579, 0.6773],
    "bipartite-system-1": [0.6529, 0.8018, 0.6249],
    "bipartite-system-2": [0.6651, 0.8128, 0.6366],
    "bipartite-system-3": [0.5045, 0.7846, 0.5905],
    "chunk-corpus": [0.4976, 0.7160, 0.3215],
}


def run(*arguments, **options):
    return CliRunner().invoke(app, list(map(str, arguments)), **options)


def output(*arguments, **options):
    return run(*arguments, catch_exceptions=False, **options).stdout


def answer(*arguments):
    return json.loads(output("evaluate", *arguments, "--json"))


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def contrast(write):
    return write("some.jsonl", "\n".join(CONTRAST.read_text(encoding="utf-8").splitlines()[::8]))


@pytest.fixture
def semeval(write):
    write("sets/STS.gs.pets.txt", "5.0\n\n1.0\n2.0\n\n")
    return write("sets/STS.input.pets.txt", 'a\ta\n"x\ty\nc\td\ne f\te g\nh\ti\n').parent


def test_saved_runs_grade_to_their_published_values(data):
    runs = [data / "sts2012" / "runs" / name for name in KNOWN_RUNS]
    found = answer(data / "sts2012" / "test", *runs)["methods"]
    assert {
        name: [round(figures[key], 4) for key in ("pearson", "all_normalized", "weighted_mean")]
        for name, figures in found.items()
    } == KNOWN_RUNS


def test_overlap_gives_the_published_baseline(data):
    found = answer(data / "sts2012" / "test", *OVERLAP)
    assert found["count"] == 3108
    assert [found["pearson"], found["weighted_mean"]] == pytest.approx([0.3110, 0.4356], abs=0.001)


def test_a_semeval_folder_scores_into_a_run_that_grades_the_same(semeval, tmp_path):
    output("score", semeval, "-o", tmp_path / "run", *OVERLAP)
    scores = (tmp_path / "run" / "STS.output.pets.txt").read_text().split()
    assert list(map(float, scores)) == [5, 0, 0, 2.5, 0]
    direct, saved = answer(semeval, *OVERLAP), answer(semeval, tmp_path / "run")
    assert (direct["count"], direct["skipped"]) == (3, 2)
    assert direct["datasets"] == saved["datasets"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("sets/STS.gs.pets.txt", "1\n2\n", "it has 2 lines, but STS.input.pets.txt has 5"),
        ("run/STS.output.pets.txt", "1\n2\n", "it has 2 lines, but STS.input.pets.txt has 5"),
        ("run/STS.output.pets.txt", "1\n2\nNaN\n4\n5\n", "line 3: 'NaN' is not a score"),
        ("run/STS.output.cats.txt", "1\n", "no STS.output file for pets"),
    ],
)
def test_semeval_files_that_do_not_match_are_refused(semeval, write, name, text, cause):
    with pytest.raises(SameSenseError, match=cause):
        answer(semeval, write(name, text).parent)


def test_several_files_are_datasets(write):
    files = [write(name, "a,b,gold\nx,x,4\nx,y,2\n") for name in ("one.csv", "two.csv")]
    assert list(answer(*files, *OVERLAP)["datasets"]) == ["one.csv", "two.csv"]


def test_verdict_gold_with_two_methods(contrast):
    text = output("evaluate", contrast, "-m", "hybrid", *OVERLAP, "--precision", "0.9")
    for part in ("Confusion table of hybrid", "Is the gap real?", "requested precision", "why: "):
        assert part in text
    assert "overlap gives no verdicts" in text


@pytest.mark.parametrize("options", [OVERLAP, ("--method", "hybrid")])
def test_json_is_what_the_route_answers(server, contrast, options):
    sent = {"files": {"file": contrast.read_bytes()}, "data": {"method": options[1]}}
    routed, printed = (
        server.client.post("/evaluate/file", **sent).json(),
        answer(contrast, *options),
    )
    assert routed.keys() == printed.keys()
    assert routed["confusion"] == printed["confusion"]
    assert routed["pearson"] == pytest.approx(printed["pearson"], abs=0.001)


def test_the_report_is_self_contained_and_keeps_text_as_text(write, tmp_path):
    a, b = (f"😀 <script>x</script> takes {days} days" for days in (5, 15))
    source = write("<i>.csv", f"a,b,gold,dataset\n{a},{b},5,<img src=x>\nx,y,1,other\n")
    output("evaluate", source, "--report", tmp_path / "out.html")
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "&lt;/script&gt; takes <mark>15 days</mark>" in page
    assert "<svg" in page
    for unsafe in ("<script", "<img", "<i>", "://"):
        assert unsafe not in page


def test_score_keeps_columns_and_order_and_adds_its_own(write):
    source = write(
        "in.csv", "id;a;b;score\n007;Refunds take 5 days.;Refunds take 15 days.;2,5\n1;x;x;\n"
    )
    first, second = rows_of(output("score", source))
    assert list(first.items())[:4:3] == [("id", "007"), ("score", "2,5")]
    assert (first["verdict"], first["differences"][:7]) == ("conflict", "number:")
    assert (second["id"], second["samesense_score"]) == ("1", "5.0")


def test_json_lines_keep_their_values(write, tmp_path):
    records = [{"a": "x", "b": "x", "meta": {"n": [1]}}, {"a": "=y", "b": "z", "late": "\ud800"}]
    source = write("in.jsonl", "\n".join(map(json.dumps, records)))
    output("score", source, "-o", tmp_path / "out.jsonl", *OVERLAP)
    written = map(json.loads, (tmp_path / "out.jsonl").read_text(encoding="utf-8").splitlines())
    for record, row, score in zip(records, written, [5, 0], strict=True):
        assert row == row | record | {"score": score}


def test_formulas_stay_text_and_numbers_stay_numbers():
    given = "a,b,=c,d\n=1+1,@SUM(A1),-2.5,+cmd\n-x,x;=2,+3,-1+1\n"
    text = output("score", "-", *OVERLAP, input=given)
    assert [row[:4] for row in csv.reader(io.StringIO(text))] == [
        ["a", "b", "'=c", "d"],
        ["'=1+1", "'@SUM(A1)", "-2.5", "'+cmd"],
        ["'-x", "x;'=2", "+3", "'-1+1"],
    ]


def test_a_bad_row_keeps_its_place_and_fails_the_run(write, tmp_path):
    source = write("in.csv", f"a,b\nx,x\none,two,three\n{'y' * 20_001},y\na,b\n")
    result = run("score", source, "-o", tmp_path / "out.csv", *OVERLAP)
    assert "2 rows could not be scored" in str(result.exception)
    assert "line 3" in result.stderr
    rows = rows_of((tmp_path / "out.csv").read_text())
    assert [row["score"] for row in rows] == ["5.0", "", "", "0.0"]
    assert [row["error"][:6] for row in rows] == ["", "line 3", "line 4", ""]
    assert rows[1]["b"] == "two | three"


def test_the_input_is_never_overwritten(write):
    source = write("in.csv", "a,b,gold\nx,y,1\n")
    for arguments in (("score", source, "-o", source), ("evaluate", source, "--report", source)):
        assert "also the input" in str(run(*arguments).exception)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_run_leaves_the_old_file(write, tmp_path, stop):
    source, target = write("in.csv", "a,b\n" + "x y,x z\n" * 10_000), write("out.csv", "old")
    command = [sys.executable, "-m", "samesense", "score", source, "-o", target, *OVERLAP]
    # A script's background job inherits an ignored SIGINT, and would pass that on.
    hear_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, preexec_fn=hear_ctrl_c) as process:
        while not any(path.stat().st_size for path in tmp_path.glob(".*.partial")):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(stop)
    assert process.returncode != 0
    assert target.read_text() == "old"
    assert stop == signal.SIGKILL or not list(tmp_path.glob(".*"))
    assert "going on after" in run("score", source, "-o", target, *OVERLAP).stderr
    assert [row["score"] for row in rows_of(target.read_text())] == ["2.5"] * 10_000
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "out.csv"]


def test_a_killed_run_leaves_no_rows_of_a_workbook_behind(write, tmp_path, tmp_path_factory):
    source, target = write("in.csv", "a,b\n" + "x y,x z\n" * 10_000), tmp_path / "out.xlsx"
    temporary = tmp_path_factory.mktemp("temporary")
    command = [sys.executable, "-m", "samesense", "score", source, "-o", target, *OVERLAP]
    environment = os.environ | {"TMPDIR": str(temporary)}
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, env=environment) as process:
        while not any(path.stat().st_size for path in tmp_path.glob("*.samesense-resume")):
            assert process.poll() is None
            time.sleep(0.01)
        process.kill()
    assert list(temporary.iterdir()) == []
    assert "going on after" in run("score", source, "-o", target, *OVERLAP).stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "out.xlsx"]


def test_the_partial_file_of_a_live_run_is_left_alone(tmp_path):
    with replacing_bytes(tmp_path / "out") as first:
        first.write(b"first")
        with replacing_bytes(tmp_path / "out") as second:
            second.write(b"second")
    assert (tmp_path / "out").read_bytes() == b"first"


@pytest.mark.parametrize("suffix", ["csv", "json"])
def test_memory_does_not_grow_with_the_file(write, tmp_path, monkeypatch, suffix):
    monkeypatch.setenv("SAMESENSE_CACHE_BYTES", "0")
    monkeypatch.setattr(decoding, "DETECTION_BYTES", 100_000)  # or it would hide the rest

    def peak(count):
        pairs = [{"a": f"w{number}", "b": "x", "note": "n" * 1000} for number in range(count)]
        table = "a,b,note\n" + "".join(",".join(pair.values()) + "\n" for pair in pairs)
        source = write(f"in.{suffix}", table if suffix == "csv" else json.dumps(pairs))
        tracemalloc.start()
        try:
            output("score", source, "-o", tmp_path / "out.csv", *OVERLAP)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)  # imports
    assert peak(2400) < 1.5 * peak(600)
