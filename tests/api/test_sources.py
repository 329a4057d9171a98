import base64

import pytest
from documented import as_documented

OPEN, PRICE = "The pool is open from 7 am to 9 pm.", "A swim costs £6 for adults."
INVENTED = "Pensioners get 12 free towels on Tuesdays."
ANSWER = f"{PRICE} {INVENTED}"
SHEET = f'reference,answer,contexts,ok\n{PRICE},{ANSWER},"{[OPEN, PRICE]}",yes\n{OPEN},No.,x,no\n'


def post(server, route, **fields):
    response = server.client.post(route, files={"file": ("x.csv", SHEET)}, data=fields)
    return as_documented(server, response)


def check(server, **fields):
    return as_documented(server, server.client.post("/check", json={"answer": ANSWER, **fields}))


def test_claims_come_with_their_evidence(server):
    found = check(server, sources=["", PRICE])
    assert not found["passed"] and not found["unchecked"]
    claims = [(claim["span"]["text"], claim["supported"]) for claim in found["claims"]]
    assert claims == [(PRICE, True), (INVENTED, False)]
    [evidence] = found["claims"][0]["evidence"]
    assert (evidence["source"], evidence["span"]["text"]) == (1, PRICE)


def test_references_alone_leave_the_rest_unchecked(server):
    assert [span["text"] for span in check(server, references=PRICE)["unchecked"]] == [INVENTED]


@pytest.mark.parametrize(
    ("sources", "cause"),
    [
        (["x"] * 101, "SAMESENSE_MAX_SOURCES"),
        (["x " * 9000] * 4, "SAMESENSE_MAX_CHECK_CHARS"),
        ([PRICE, {"text": PRICE}], "sources[1]"),
        (7, "a text or a list"),
        ([], "nothing to check against"),
    ],
)
def test_bad_sources_fail_only_their_own_item(server, sources, cause):
    items = [{"answer": PRICE, "sources": sources}, {"answer": PRICE, "sources": PRICE}]
    bad, good = server.client.post("/check/batch", json={"items": items}).json()["results"]
    assert cause in bad["error"] and good["passed"]


def test_the_limit_is_published(server):
    assert server.client.get("/info").json()["limits"]["max_sources"] == 100


@pytest.mark.parametrize(
    ("fields", "outcome", "column"),
    [
        ({}, "failed", "unsupported"),
        ({"only": "references"}, "passed", "unchecked"),
        ({"guess_columns": False, "sources_column": "3"}, "failed", "unsupported"),
        ({"sources": [PRICE, INVENTED]}, "passed", "unsupported"),
    ],
)
def test_a_sheet_is_checked_against_its_sources(server, fields, outcome, column):
    answer = post(server, "/check/file", **fields)
    assert answer["rows"][0]["outcome"] == outcome
    header = base64.b64decode(answer["files"][0]["base64"]).decode().splitlines()[0]
    assert header.endswith(f"sure,{column}")


def test_the_preview_shows_sources_only_where_they_are_used(server):
    assert post(server, "/preview", holds="answers")["chosen"]["sources"] == ["contexts"]
    assert post(server, "/preview", holds="answers", labelled=True)["chosen"]["sources"] == []
    assert post(server, "/evaluate/file", task="answer", gold_column="ok")["worst"] == []
