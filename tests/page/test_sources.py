"""The view Answers, with sources."""

import json

import pytest
from acting import CUT_OFF, choose_file, menu, open_view, pick, press, unfold
from playwright.sync_api import expect

CHECK = "Check the answers"
OPEN, PRICE = "The pool is open from 7 am to 9 pm.", "A swim costs £6 for adults."
INVENTED = "Pensioners get 12 free <img src=x> towels on Tuesdays."
RAGAS = json.dumps(
    {
        "retrieved_contexts": [OPEN, PRICE],
        "reference": PRICE,
        "response": f"🏊🏊 {PRICE} {INVENTED}",
    }
)


@pytest.mark.parametrize("device", ["page", "phone"])
def test_the_example_marks_each_sentence_and_quotes_its_source(request, device):
    page = request.getfixturevalue(device)
    result = press(open_view(page, "Answers"), "A chatbot, with sources")
    expect(result).to_contain_text("1 of 3 answers passed")
    claims = result.get_by_role("list", name="Claims").filter(has_text="Pensioners")
    supported, invented = claims.locator("li").all()
    expect(supported).to_contain_text(f"Source 2: {PRICE}")
    expect(invented).to_contain_text("not supported: Pensioners", ignore_case=True)
    assert page.evaluate(CUT_OFF) == []


def test_the_contexts_are_found_and_without_them_the_rest_is_unchecked(page):
    view = open_view(page, "Answers")
    choose_file(view, "ragas.jsonl", RAGAS)
    expect(menu(view, "Sources")).to_have_value("retrieved_contexts")
    result = press(view, CHECK)
    assert [text.strip("🏊 ") for text in result.locator("mark").all_text_contents()] == [
        PRICE,
        INVENTED,
    ]
    expect(result.locator("mark").last).to_have_attribute("data-sign", "✗ Not supported")
    expect(result.locator("img")).to_have_count(0)
    pick(view, "Sources", "None")
    result = press(view, CHECK)
    expect(result.locator("mark.is-unchecked")).to_have_text([INVENTED])
    expect(result.locator(".reason")).to_contain_text('beyond the model answer: "Pensioners')


def test_sources_can_be_typed(page):
    view = open_view(page, "Answers")
    choose_file(view, "answers.txt", PRICE)
    unfold(view, "One question for the whole sheet")
    view.get_by_label("Sources for every row").fill(f"{OPEN}\n\n{PRICE}\n")
    expect(press(view, CHECK)).to_contain_text(f"Source 2: {PRICE}")


def test_evaluating_leaves_the_contexts_alone(page):
    view = open_view(page, "Evaluate and fit")
    pick(view, "What to ask of each row", "Is the answer right?")
    choose_file(view, "ragas.jsonl", RAGAS)
    expect(menu(view, "Sources")).to_have_count(0)
    expect(press(view, "Score the sheet")).to_contain_text("1 of 1 answer passed")
