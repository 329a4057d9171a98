import pytest
from huggingface_hub import InferenceClient

REFERENCE = "Refunds take 5 days."
SENTENCES = ["A refund takes 15 days.", REFERENCE, "", "Snow fell."]


def sentence_scores(server, sentences, query="", **fields):
    inputs = {"source_sentence": REFERENCE, "sentences": sentences}
    return server.client.post(f"/compat/huggingface{query}", json={"inputs": inputs, **fields})


def own_scores(server, **options):
    pairs = [{"a": REFERENCE, "b": sentence} for sentence in SENTENCES]
    answer = server.client.post("/similarity/batch", json={"pairs": pairs, **options}).json()
    return pytest.approx([result["score"] / 5 for result in answer["results"]])


def assertion(server, output, reference=REFERENCE, query="", **variables):
    context = {"prompt": "How long?", "vars": {"reference": reference, "other": [1], **variables}}
    body = {"output": output, "context": context}
    return server.client.post(f"/compat/promptfoo{query}", json=body)


def refusal(response):
    assert response.status_code == 422
    assert response.json()["error_type"] == "validation"
    return response.json()["error"]


def test_huggingface_gives_our_scores_in_order_from_0_to_1(server):
    extras = {"parameters": {}, "options": {"wait_for_model": True}}
    scores = sentence_scores(server, SENTENCES, **extras).json()
    assert scores == own_scores(server)
    assert scores[1:3] == [1, 0]
    assert sentence_scores(server, []).json() == []


def test_the_method_stands_in_the_url_or_the_body(server):
    options = {"method": "bipartite-words", "word_similarity": "wordnet"}
    expected = own_scores(server, **options)
    query = "?method=bipartite-words&word_similarity=wordnet"
    assert sentence_scores(server, SENTENCES, query).json() == expected
    assert sentence_scores(server, SENTENCES, **options).json() == expected
    assert sentence_scores(server, SENTENCES, query, method="overlap").json() == expected


def test_the_real_huggingface_client_changes_only_its_url(server, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    client = InferenceClient(f"{server.url}/compat/huggingface?method=overlap", token="unused")
    assert client.sentence_similarity(REFERENCE, SENTENCES) == own_scores(server, method="overlap")


@pytest.mark.parametrize(
    ("sentences", "query", "cause"),
    [
        (["Fine.", "x" * 20_001], "", "sentences[1]"),
        (["Fine.", None], "", "inputs.sentences[1]"),
        ("Not a list.", "", "inputs.sentences"),
        (["Fine."] * 1001, "", "SAMESENSE_MAX_BATCH_PAIRS"),
        (["Fine."], "?method=bert", "chunk-rule"),
        (["Fine."], "?word_similarity=wordnet", "does not apply"),
    ],
)
def test_huggingface_refuses_bad_input(server, sentences, query, cause):
    assert cause in refusal(sentence_scores(server, sentences, query))


@pytest.mark.parametrize(
    ("output", "passes", "reason"),
    [
        ("Refunds take five days.", True, "agrees with the reference"),
        (f"{REFERENCE} They are paid to your card.", True, "agrees with the reference"),
        ("Refunds take 15 days.", False, "The answer says 15 days, and the reference 5 days."),
        ("Snow fell on the hills.", False, '"Refunds take 5 days"'),
        ("", False, "blank"),
    ],
)
def test_promptfoo_answers_as_the_check_does(server, output, passes, reason):
    answer = assertion(server, output).json()
    own = server.client.post("/check", json={"answer": output, "references": REFERENCE}).json()
    assert answer == {
        "pass": passes,
        "sure": own["sure"],
        "score": own["probability"],
        "reason": own["reason"],
    }
    assert reason in answer["reason"]


def test_promptfoo_takes_a_minimum_probability_in_the_url_or_the_body(server):
    def outcome(query="", **fields):
        body = {
            "output": "The house is fairly roomy.",
            "context": {"vars": {"reference": "It is a big house."}},
        }
        answer = server.client.post(f"/compat/promptfoo{query}", json=body | fields).json()
        return answer["pass"], answer["sure"]

    assert outcome() == outcome("?min_probability=0", min_probability=0.99) == (True, False)
    assert outcome("?min_probability=0.99") == outcome(min_probability=0.99) == (False, False)
    assert "min_probability" in refusal(assertion(server, "x", query="?min_probability=nan"))


def test_promptfoo_uses_the_question_and_several_references(server, engine):
    question, output = "Can I bring my dog?", "Animals must stay outside."
    answer = assertion(server, output, ["No", "Only guide dogs"], question=question).json()
    assert answer["score"] == engine.check(output, ["No", "Only guide dogs"], question).probability
    assert answer["score"] != assertion(server, output, ["No", "Only guide dogs"]).json()["score"]


def test_promptfoo_takes_a_reference_that_yaml_read_as_a_number(server):
    assert assertion(server, "42", 42).json()["pass"] is True
    assert assertion(server, "43", 42).json()["pass"] is False


@pytest.mark.parametrize(
    "context", [REFERENCE, ["We open at 9 am.", REFERENCE], f'["We open at 9 am.", "{REFERENCE}"]']
)
def test_promptfoo_reads_the_context_as_sources(server, context):
    def outcome(output):
        body = {"output": output, "context": {"vars": {"context": context}}}
        return server.client.post("/compat/promptfoo", json=body).json()

    assert outcome(REFERENCE)["pass"] is True
    invented = outcome(f"{REFERENCE} Pensioners get 12 free towels.")
    assert (invented["pass"], "Pensioners" in invented["reason"]) == (False, True)


def test_promptfoo_checks_against_both_unless_the_url_takes_one(server):
    def passes(reference, context, query=""):
        return assertion(server, REFERENCE, reference, query, context=context).json()["pass"]

    other = "Refunds take 15 days."
    assert not passes(REFERENCE, other) and passes(REFERENCE, other, "?only=references")
    assert not passes(other, REFERENCE) and passes(other, REFERENCE, "?only=sources")
    assert passes(REFERENCE, {"locale": "en"})


def test_promptfoo_refuses_what_it_cannot_judge(server):
    body = {"output": REFERENCE, "context": {"vars": {"expected": REFERENCE}}}
    assert "context.vars.reference" in refusal(server.client.post("/compat/promptfoo", json=body))
    assert "output" in refusal(assertion(server, {"answer": REFERENCE}))
    assert "hybrid" in refusal(assertion(server, REFERENCE, query="?method=overlap"))
