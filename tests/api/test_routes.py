import json

import pytest
from documented import as_documented

from samesense import SameSenseError, __version__
from samesense.core.messages import DEFAULT_PHRASEBOOK
from samesense.core.options import MethodName

PAIR = {"a": "Refunds take 5 days.", "b": "A refund takes 15 days."}
DOUBTFUL = {"answer": "The house is fairly roomy.", "references": "It is a big house."}
JSON = {"content-type": "application/json"}


def test_the_default_method_names_the_difference(server):
    answer = server.client.post("/similarity", json=PAIR).json()
    assert (answer["method"], answer["verdict"]) == ("hybrid", "conflict")
    assert answer["differences"][0]["kind"] == "number"


@pytest.mark.parametrize(
    "options",
    [{"method": name} for name in MethodName]
    + [{"method": "bipartite-words", "word_similarity": "wordnet"}],
    ids=lambda options: "-".join(options.values()),
)
def test_every_route_answers_as_the_library_does(server, engine, options):
    expected = engine.compare(**PAIR, **options)
    aligned = as_documented(server, server.client.post("/align", json=PAIR | options))
    assert aligned == expected.to_dict(alignment=True)
    assert server.client.post("/similarity", json=PAIR | options).json() == expected.to_dict()
    batch = server.client.post("/similarity/batch", json={"pairs": [PAIR], **options}).json()
    assert batch == {"results": [{"id": None, **expected.to_dict()}]}


@pytest.mark.parametrize(("options", "passed"), [({}, True), ({"min_probability": 0.99}, False)])
def test_a_check_says_if_it_is_sure_and_takes_a_minimum(server, engine, options, passed):
    case = DOUBTFUL | {"points": ["The house is roomy."]}
    answer = as_documented(server, server.client.post("/check", json=case | options))
    assert answer == engine.check(**case, **options).to_dict()
    assert (answer["passed"], answer["sure"]) == (passed, False)
    batch = server.client.post("/check/batch", json={"items": [case], **options})
    assert as_documented(server, batch) == {"results": [{"id": None, **answer}]}


def test_a_pair_that_cannot_be_scored_fails_alone(server):
    pairs = [
        {"id": "first", **PAIR, "note": "other fields of a row are ignored"},
        {"id": 2, "a": "x" * 20_001, "b": "x"},
        {"id": "2", "a": None, "b": "x"},
        {"id": "\ud800", "a": "x", "b": "half \ud83d"},
        {"id": "last", **PAIR},
    ]
    response = server.client.post("/similarity/batch", content=json.dumps({"pairs": pairs}))
    results = as_documented(server, response)["results"]
    assert [result["id"] for result in results] == [pair["id"] for pair in pairs]
    assert [result.get("error_type") for result in results] == [None, *["validation"] * 3, None]
    assert results[0]["score"] == results[4]["score"]


def test_an_error_has_one_code_over_http_in_a_batch_and_in_the_library(server, engine):
    pair = PAIR | {"b": "x" * 20_001}
    alone = server.client.post("/similarity", json=pair).json()
    [item] = server.client.post("/similarity/batch", json={"pairs": [pair]}).json()["results"]
    with pytest.raises(SameSenseError) as raised:
        engine.compare(**pair)
    assert alone["code"] == item["code"] == raised.value.code == "text_too_long"
    assert alone["error"] == item["error"] == str(raised.value)


def test_an_empty_batch_has_no_results(server):
    assert server.client.post("/similarity/batch", json={"pairs": []}).json() == {"results": []}


REFUSALS = {
    "no body": ("/similarity", b"", "JSON object"),
    "a list": ("/similarity", [], "JSON object"),
    "broken JSON": ("/similarity", b'{"a": ', "not valid JSON"),
    "not UTF-8": ("/similarity", b'{"a": "caf\xe9", "b": "x"}', "UTF-8"),
    "nested lists": ("/similarity", b"[" * 100_000 + b"]" * 100_000, "nested too deeply"),
    "nested objects": ("/similarity", b'{"a":' * 200_000 + b"1" + b"}" * 200_000, "too deeply"),
    "endless number": ("/similarity", b'{"a": ' + b"9" * 100_000 + b"}", "cannot be read"),
    "NaN": ("/similarity", b'{"a": NaN, "b": "x"}', "a: Input should be a valid string"),
    "missing text": ("/align", {"a": "x"}, "field b is missing"),
    "lone surrogate": ("/align", PAIR | {"a": "\ud800"}, "surrogate"),
    "surrogate as a field": ("/align", PAIR | {"\ud800": 1}, "Unicode"),
    "misspelt field": ("/align", PAIR | {"methd": "greedy"}, "methd is unknown"),
    "unknown method": ("/similarity", PAIR | {"method": "bert"}, "'chunk-rule'"),
    "misplaced option": ("/similarity", PAIR | {"word_similarity": "wordnet"}, "bipartite-words"),
    "percentage": ("/check", DOUBTFUL | {"min_probability": 90}, "min_probability: "),
    "NaN as a minimum": (
        "/duplicates",
        b'{"texts": [], "min_probability": NaN}',
        "min_probability: ",
    ),
    "true as a minimum": (
        "/collections/x/match",
        {"text": "x", "min_probability": True},
        "min_probability: ",
    ),
    "long text": ("/similarity", PAIR | {"b": "x" * 20_001}, "SAMESENSE_MAX_TEXT_CHARS"),
    "long batch": ("/similarity/batch", {"pairs": [PAIR] * 1001}, "SAMESENSE_MAX_BATCH_PAIRS"),
    "odd id": ("/similarity/batch", {"pairs": [PAIR, PAIR | {"id": []}]}, "pairs[1].id: Give a"),
    "countless values": ("/similarity/batch", {"pairs": [[]] * 2_000_000}, "JSON values"),
    "countless fields": ("/similarity", PAIR | dict.fromkeys(map(str, range(99))), "0 is unknown"),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_bad_input_gets_a_short_refusal_that_names_the_cause(server, case):
    path, body, cause = REFUSALS[case]
    content = body if isinstance(body, bytes) else json.dumps(body)
    response = server.client.post(path, content=content, headers=JSON)
    assert response.status_code == 422
    refusal = as_documented(server, response)
    assert refusal["error_type"] == "validation"
    assert cause in refusal["error"]
    assert refusal["code"] in DEFAULT_PHRASEBOOK.templates
    assert len(response.text) < 400


def test_curls_default_content_type_gets_advice(server):
    form = {"content-type": "application/x-www-form-urlencoded"}
    response = server.client.post("/similarity", content=json.dumps(PAIR), headers=form)
    assert "Content-Type: application/json" in response.json()["error"]


@pytest.mark.parametrize("declared", [True, False])
def test_a_body_over_the_limit_is_refused(server, declared):
    chunks = [b" " * 2**20] * 16 + [b" "]
    response = server.client.post("/align", content=b"".join(chunks) if declared else iter(chunks))
    assert (response.status_code, response.json()["error_type"]) == (413, "too_large")


@pytest.mark.parametrize(("path", "status"), [("/nothing", 404), ("/similarity", 405)])
def test_a_wrong_route_keeps_the_error_shape(server, path, status):
    response = server.client.get(path)
    assert response.status_code == status
    assert set(response.json()) == {"error", "error_type", "code"}


def test_info_gives_the_version_methods_and_limits(server):
    info = as_documented(server, server.client.get("/info"))
    assert (info["version"], info["key_required"]) == (__version__, False)
    assert [method["name"] for method in info["methods"] if method["available"]] == list(MethodName)
    assert info["limits"] == {
        "max_text_chars": 20_000,
        "max_batch_pairs": 1_000,
        "max_evaluate_pairs": 20_000,
        "max_body_bytes": 16 * 2**20,
        "max_references": 100,
        "max_points": 100,
        "max_sources": 100,
        "max_check_chars": 60_000,
        "max_duplicate_texts": 20_000,
        "max_collection_items": 1_000_000,
        "max_data_bytes": 256 * 1024,
    }
