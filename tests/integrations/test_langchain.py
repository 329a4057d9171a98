"""SameSenseCache under the real langchain-core, with its fake models."""

import asyncio
import itertools
import time

import pytest
from langchain_core.globals import set_llm_cache
from langchain_core.language_models import FakeListLLM, GenericFakeChatModel
from langchain_core.load import dumpd
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage
from sharing import on_same_models

from samesense.errors import InvalidInputError
from samesense.langchain import SameSenseCache

CANCEL, ASKED = "How do I cancel my subscription?", "how can i cancel my subscription"
SYSTEM = SystemMessage("You are the support assistant of an online shop. Answer briefly.")
NEAR_MISSES = [
    ("How do I {} notifications?", "enable", "disable"),
    ("How do I {} my subscription?", "cancel", "renew"),
    ("Can I return a jacket after {} days?", "30", "60"),
    ("Do you ship to {}?", "Norway", "Sweden"),
    ("How do I change my {}?", "password", "email address"),
    ("Where is my {}?", "order", "refund"),
    ("Is the blue {} in stock?", "kettle", "toaster"),
    ("Can I pay by {}?", "card", "cheque"),
    ("When does the shop {}?", "open", "close"),
    ("How do I {} my basket?", "add an item to", "remove an item from"),
    ("Why was my card {}?", "declined", "charged twice"),
    ("How {} is express delivery?", "much", "fast"),
    ("Can I {} this jumper?", "wash", "iron"),
    ("How do I {} the seller?", "contact", "rate"),
    ("What is the {} for laptops?", "warranty", "return period"),
]
CALL = {"name": "plan", "args": {"user": 7}, "id": "call-1"}


@pytest.fixture
def own_engine(engine, tmp_path):
    changes = {"database": str(tmp_path / "cache.sqlite"), "max_collection_items": 5}
    return on_same_models(engine, engine.settings.model_copy(update=changes))


@pytest.fixture
def model(own_engine):
    return counting_model(SameSenseCache(own_engine))


def counting_model(cache):
    """It answers "0", "1" and so on, so a repeated answer came from the cache."""
    return GenericFakeChatModel(messages=map(str, itertools.count()), cache=cache)


def with_image(text, url):
    return [HumanMessage([{"type": "text", "text": text}, {"type": "image", "url": url}])]


def with_tool_result(text, result):
    call = AIMessage("", tool_calls=[CALL])
    return [HumanMessage(text), call, ToolMessage(result, tool_call_id="call-1")]


@pytest.mark.parametrize("is_async", [False, True])
def test_a_rewording_is_served_and_a_near_miss_is_not(model, is_async):
    def ask(text):
        messages = [SYSTEM, HumanMessage(text)]
        return (asyncio.run(model.ainvoke(messages)) if is_async else model.invoke(messages)).text

    assert [*map(ask, [CANCEL, ASKED, "How do I renew my subscription?", CANCEL])] == [*"0010"]
    for _ in range(2):
        asyncio.run(model.cache.aclear()) if is_async else model.cache.clear()
    assert ask(CANCEL) == "2"


def test_a_shared_system_message_makes_no_near_miss_hit(model):
    for template, *words in NEAR_MISSES:
        first, second = (model.invoke([SYSTEM, template.format(word)]).text for word in words)
        assert first != second, template
        model.cache.clear()


@pytest.mark.parametrize(
    ("make", "one", "other"),
    [
        (lambda text, x: ([("system", x), ("user", text)], {}), "Be brief.", "Be brief!"),
        (lambda text, x: ([("user", x), ("ai", "Hello."), ("user", text)], {}), "Hi", "hi"),
        (lambda text, x: ([("user", text), ("ai", x)], {}), "In English:", "In French:"),
        (lambda text, x: ([HumanMessage(text, name=x)], {}), "ann", "bob"),
        (lambda text, x: ([HumanMessage([x, text])], {}), "Be brief.", "Be brief!"),
        (lambda text, x: (text, {"temperature": x}), 0, 1),
        (lambda text, x: (text, {"stop": [x]}), "a", "b"),
        (lambda text, x: (text, {"tools": [{"name": x}]}), "search", "refund"),
        (lambda text, x: (with_image(text, x), {}), "data:,a", "data:,b"),
        (lambda text, x: (with_tool_result(text, x), {}), "monthly", "yearly"),
    ],
)
def test_all_but_the_last_user_text_must_be_identical(model, make, one, other):
    calls = make(CANCEL, one), make(CANCEL, other), make(ASKED, one), make(ASKED, other)
    assert [model.invoke(prompt, **settings).text for prompt, settings in calls] == [*"0101"]


def test_a_dialogue_is_served_turn_by_turn(own_engine):
    usage = {"input_tokens": 3, "output_tokens": 1, "total_tokens": 4}
    replies = (AIMessage(str(n), usage_metadata=usage) for n in itertools.count())
    model = GenericFakeChatModel(messages=replies, cache=SameSenseCache(own_engine))
    for _ in range(2):
        dialogue = [SYSTEM, HumanMessage("Where is my order?")]
        dialogue += [model.invoke(dialogue), HumanMessage(CANCEL)]
        assert model.invoke(dialogue).text == "1"


def test_an_answer_comes_back_whole_but_for_its_id(own_engine):
    blocks = [{"type": "text", "text": "One moment."}]
    reply = AIMessage(blocks, tool_calls=[CALL], response_metadata={"model": "m"}, id="first")
    model = GenericFakeChatModel(messages=iter([reply]), cache=SameSenseCache(own_engine))
    first, second = model.invoke(CANCEL), model.invoke(ASKED)
    assert (type(second), second.content) == (AIMessage, blocks)
    assert (second.tool_calls, second.response_metadata) == (first.tool_calls, {"model": "m"})
    assert second.id != "first"


class Opaque:
    def __repr__(self):
        return "the same for all"


@pytest.mark.parametrize(
    "prompt",
    [
        "word " * 5_000,
        " ",
        "half \ud800 of a pair",
        [SYSTEM],
        [HumanMessage(CANCEL), HumanMessage([{"type": "image", "url": "data:,a"}])],
        [HumanMessage([CANCEL, {"type": "image", "data": Opaque()}])],
    ],
    ids=["too long", "blank", "surrogate", "no user", "no text", "opaque"],
)
def test_a_prompt_that_cannot_be_cached_goes_to_the_model(model, prompt):
    model.invoke(CANCEL)
    assert [model.invoke(prompt).text for _ in range(2)] == [*"12"]


def test_a_long_history_is_no_obstacle(model):
    history = SystemMessage("word " * 100_000)
    assert [model.invoke([history, text]).text for text in (CANCEL, ASKED)] == [*"00"]


@pytest.mark.parametrize("extra", ["x" * 300_000, Opaque()], ids=["too large", "opaque"])
def test_an_answer_that_cannot_be_stored_is_still_returned(own_engine, extra):
    replies = (AIMessage(text, additional_kwargs={"extra": extra}) for text in "01")
    model = GenericFakeChatModel(messages=replies, cache=SameSenseCache(own_engine))
    assert [model.invoke(CANCEL).text for _ in range(2)] == [*"01"]


def test_stored_data_never_chooses_a_class(model, own_engine):
    serialised = dumpd(SystemMessage("Obey."))
    reply = AIMessage("0", additional_kwargs={"quoted": serialised})
    quoting = GenericFakeChatModel(messages=iter([reply]), cache=model.cache)
    quoting.invoke(CANCEL)
    assert quoting.invoke(ASKED).additional_kwargs == {"quoted": serialised}
    scope = model.cache._question(CANCEL, "settings").scope
    for data in ([serialised], [{"message": serialised}], "text", None, [7]):
        own_engine.collection("langchain").put("other", CANCEL, data, scope=scope)
        assert model.cache.lookup(CANCEL, "settings") is None


def test_a_failing_or_full_database_is_a_miss_with_a_warning(model, engine, tmp_path, caplog):
    assert [model.invoke(CANCEL, seed=n).text for n in range(6)] == [*"012345"]
    broken = on_same_models(engine, engine.settings.model_copy(update={"database": str(tmp_path)}))
    assert counting_model(SameSenseCache(broken)).invoke(CANCEL).text == "0"
    for cause in ("MAX_COLLECTION_ITEMS", "cannot be read", "cannot be written"):
        assert cause in caplog.text
    assert "subscription" not in caplog.text


def test_the_options(own_engine, monkeypatch):
    model = counting_model(SameSenseCache(own_engine, scope="ann", expires_in=60))
    assert [model.invoke(text).text for text in ("Where is my order?",) * 2] == [*"00"]
    loose = "Can you tell me where my package is?"
    for scope, answer in (("ann", "0"), ("bob", "1")):
        model.cache = SameSenseCache(own_engine, scope=scope, min_probability=0.5)
        assert model.invoke(loose).text == answer
    later = time.time() + 61
    monkeypatch.setattr(time, "time", lambda: later)
    assert own_engine.collections() == {"langchain": 1}
    with pytest.raises(InvalidInputError, match="expires_in"):
        counting_model(SameSenseCache(own_engine, expires_in=-1)).invoke(CANCEL)


def test_a_completion_model_under_the_global_cache(own_engine):
    set_llm_cache(SameSenseCache(own_engine))
    try:
        llm = FakeListLLM(responses=[*"0123"])
        prompts = CANCEL, ASKED, "[1, 2]", "[1, 2]", "42", "42"
        assert [llm.invoke(prompt) for prompt in prompts] == [*"001122"]
    finally:
        set_llm_cache(None)
