"""The jobs' speed: the check, the cache, de-duplication, fitting and documents."""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.service import CORES, Row, Workload, serving

from samesense.analysis.sentences import split_sentences

STORED, LOOKED_UP, FEW, MANY, FITTED = 100_000, 200, 10_000, 100_000, 1_000
SUMMARIES = 40
PAGES, SENTENCES_A_PAGE, EDITS, SCORED = 100, 30, 50, 1_000


def texts(work: Workload) -> list[str]:
    """Dialogue turns, questions and Wikipedia's sentences, shuffled."""
    files = sorted((work.data / "text").glob("*.txt"))
    lines = [line for path in files for line in path.read_text(encoding="utf-8").splitlines()]
    return random.Random(0).sample(lines, len(lines))


def rows(work: Workload, name: str) -> list[dict]:
    return [json.loads(line) for line in (work.data / name).read_text("utf-8").split("\n") if line]


def against_peer(own: float, peer: float, unit: str = "ms") -> str:
    scale = 1000 if unit == "ms" else 1
    return f"{own / peer:.2f} × the peer's time ({own * scale:.0f} and {peer * scale:.0f} {unit})"


def command(*arguments: object, exits_with: int = 0) -> tuple[float, float]:
    """Runs `samesense`, and returns its seconds and its largest size in megabytes."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "samesense", *map(str, arguments)], stdout=sys.stderr
    )
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) != exits_with:
        raise RuntimeError(f"samesense {arguments[0]} failed.")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def check(work: Workload) -> Iterator[Row]:
    cases = [
        {name: row[name] for name in ("question", "references", "answer")}
        for row in rows(work, "answers/kpqa.dev.jsonl")[::4]
    ]
    peer = min(work.peer("latency", [(c["answer"], c["references"][0]) for c in cases]).values())
    with serving(workers=1, cache_bytes=0, threads=CORES) as service:
        own = statistics.median(service.post_all("/check", cases, 1))
    yield "One sentence against one reference over HTTP, median", against_peer(own, peer)


def sources(work: Workload) -> Iterator[Row]:
    """Summaries of six sentences, each against its article cut into five passages."""

    def sentences(text: str) -> list[str]:
        return [text[start:end] for start, end in split_sentences(text)]

    cases, embedded = [], []
    for row in rows(work, "support/ragtruth-summary.dev.jsonl"):
        said, article = sentences(row["answer"]), sentences(row["sources"][0])[:25]
        if len(said) == 6 and len(article) == 25 and len(cases) < SUMMARIES:
            passages = [" ".join(article[first : first + 5]) for first in range(0, 25, 5)]
            cases.append({"answer": row["answer"], "sources": passages})
            embedded.append(said + article)
    peer = min(work.peer("embedding", embedded).values())
    with serving(workers=1, cache_bytes=0, threads=CORES) as service:
        own = statistics.median(service.post_all("/check", cases, 1))
        yield "Six sentences against five passages over HTTP, median", against_peer(own, peer)
        passages = [passage for case in cases for passage in case["sources"]]
        few, many = ([cases[0] | {"sources": passages[:count]}] * 3 for count in (6, 60))
        short, long = (statistics.median(service.post_all("/check", x, 1)) for x in (few, many))
    yield "Ten times the sources", f"{long / short:.1f} × the time"


def cache(work: Workload) -> Iterator[Row]:
    lines = texts(work)
    stored, asked = lines[:STORED], lines[-LOOKED_UP:]
    items = [{"id": number, "text": text} for number, text in enumerate(stored)]
    peer = min(work.peer("search", [(text,) for text in asked]).values())
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder, "collections.sqlite")
        with serving(workers=CORES, database=database) as service:
            bodies = [{"items": items[at : at + 1000]} for at in range(0, STORED, 1000)]
            service.post_all("/collections/c/items", bodies, 4 * CORES, "PUT")
        with serving(workers=1, database=database, threads=CORES) as service:
            times = service.post_all("/collections/c/match", [{"text": text} for text in asked], 1)
    own = against_peer(statistics.median(times), peer)
    yield (
        f"One `match` among {STORED:,} items over HTTP, median",
        f"{own}; the first {times[0]:.1f} s",
    )


def dedupe(work: Workload) -> Iterator[Row]:
    lines = texts(work)
    peer = work.peer("mining", [(text,) for text in lines[:FEW]])["seconds"]
    with tempfile.TemporaryDirectory() as folder:

        def run(count: int) -> tuple[float, float]:
            source = Path(folder, "texts.jsonl")
            source.write_text("".join(json.dumps({"text": text}) + "\n" for text in lines[:count]))
            return command("dedupe", source, "-o", Path(folder, "groups.csv"))

        few, _ = run(FEW)
        yield f"`dedupe` on {FEW:,} texts", against_peer(few, peer, "s")
        many, megabytes = run(MANY)
        yield f"`dedupe` on {MANY:,} texts", f"{many / few:.1f} × that time, in {megabytes:.0f} MB"


def fit(work: Workload) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "pairs.jsonl")
        chosen = rows(work, "duplicates/amazon-google.fit.jsonl")[:FITTED]
        source.write_text("".join(json.dumps(row) + "\n" for row in chosen))
        task = "--task", "duplicate"
        scoring, _ = command("score", source, *task, "-o", Path(folder, "scored.csv"))
        fitting, _ = command("fit", source, *task, "-o", Path(folder, "profile.json"))
    figures = f"{fitting:.0f} and {scoring:.0f} s"
    yield f"`fit` on {FITTED:,} pairs", f"{fitting / scoring:.2f} × the time of `score` ({figures})"


def diff(work: Workload) -> Iterator[Row]:
    lines = list(dict.fromkeys(line for line in texts(work) if 70 < len(line) < 200))

    def edited(sentence: str) -> str:
        words = sentence.split()
        return " ".join([*words[:3], "never", *words[4:]])

    def document(sentences: list[str]) -> str:
        return "\n\n".join(
            f"## {at // SENTENCES_A_PAGE + 1}. Part {at}\n\n" * (at % SENTENCES_A_PAGE == 0)
            + " ".join(sentences[at : at + 5])
            for at in range(0, len(sentences), 5)
        )

    with tempfile.TemporaryDirectory() as folder:

        def run(scale: int) -> float:
            old = lines[: scale * PAGES * SENTENCES_A_PAGE]
            chosen = set(random.Random(0).sample(old, scale * EDITS))
            new = [edited(line) if line in chosen else line for line in old]
            paths = Path(folder, "old.md"), Path(folder, "new.md")
            for path, sentences in zip(paths, (old, new), strict=True):
                path.write_text(document(sentences), encoding="utf-8")
            return command("diff", *paths, exits_with=1)[0]

        source = Path(folder, "pairs.jsonl")
        pairs = ({"a": line, "b": edited(line)} for line in lines[:SCORED])
        source.write_text("".join(json.dumps(pair) + "\n" for pair in pairs))
        scoring, _ = command("score", source, "-o", Path(folder, "scored.csv"))
        short, long = run(1), run(10)
    yield (
        f"`diff` on {PAGES} pages with {EDITS} edits",
        f"{short / scoring:.2f} × the time of `score` on {SCORED:,} pairs "
        f"({short:.0f} and {scoring:.0f} s)",
    )
    yield "`diff` on ten times the pages and edits", f"{long / short:.1f} × that time"
