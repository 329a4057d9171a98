import re

import pytest
from acting import CUT_OFF, error_of, menu, press, save, settle, unfold
from playwright.sync_api import expect

FIVE, FIFTEEN = "Refunds take 5 days.", "A refund takes 15 days."
MARKUP = '<img src="x" onerror="document.title=1"> <b>bold</b> &amp; </textarea>'
ALL = "Compare with all methods"
LINKS = "How the texts line up"
PARAGRAPH = " ".join(f"Crate {number} holds ripe pears from the farm." for number in range(20))
SIGNED = f"{PARAGRAPH} The client signed the contract."


@pytest.fixture
def view(page):
    return page.locator("#compare-view")


def compare(view, a, b, button="Compare", method=None):
    view.get_by_label("Text A", exact=True).fill(a)
    view.get_by_label("Text B", exact=True).fill(b)
    if method:
        unfold(view, "Options")
        menu(view, "Method").select_option(method)
    return press(view, button)


def align(server, a, b, **options):
    return server.client.post("/align", json={"a": a, "b": b, **options}).json()


def test_it_shows_what_the_service_answers_and_saves_it(view, server):
    answer = align(server, FIVE, FIFTEEN)
    result = compare(view, FIVE, FIFTEEN)
    assert float(result.locator(".score").inner_text()) == pytest.approx(answer["score"], abs=0.006)
    expect(result.locator(".verdict")).to_have_text("Conflict")
    expect(result.locator(".differences .kind")).to_have_text("Number")
    expect(result.locator(".differences q")).to_have_text(["5 days", "15 days"])
    unfold(result, LINKS)
    rows = result.get_by_role("table", name="Links").locator("tbody tr")
    expect(rows).to_have_count(len(answer["links"]))
    saved = save(result, "Download the result")[1].decode()
    assert FIFTEEN in saved
    assert "Number: “5 days” in A, “15 days” in B" in saved


def test_a_result_that_is_not_sure_says_so_also_in_its_download(view):
    expect(compare(view, FIVE, FIFTEEN).locator(".not-sure")).to_have_count(0)
    result = compare(view, "It is a big house.", "The house is fairly roomy.")
    expect(result.locator(".not-sure")).to_have_text("Not sure")
    assert b"Not sure." in save(result, "Download the result")[1]
    expect(compare(view, FIVE, FIFTEEN, method="overlap").locator(".not-sure")).to_have_count(0)


def test_each_example_shows_what_its_name_says(view):
    for name, selector, text in [
        ("Changed number", ".kind", "Number"),
        ("Paraphrase", ".verdict", "Equivalent"),
        ("Swapped roles", ".kind", "Swapped roles"),
        ("Negation", ".kind", "Negation"),
        ("Dropped condition", ".kind", "Condition"),
    ]:
        assert press(view, name).locator(selector).first.inner_text() == text


def test_texts_that_examples_replaced_can_be_brought_back(view):
    compare(view, FIVE, FIFTEEN)
    press(view, "Negation")
    press(view, "Paraphrase")
    view.locator("#a").fill("An edited example.")
    press(view, "Negation")
    press(view, "Bring back what I had")
    expect(view.locator("#a")).to_have_value("An edited example.")
    press(view, "Bring back what I had")
    assert [view.locator(box).input_value() for box in ("#a", "#b")] == [FIVE, FIFTEEN]
    expect(view.get_by_role("button", name="Bring back")).to_be_hidden()


def test_a_result_belongs_to_the_boxes_or_is_marked_out_of_date(view):
    notice = view.get_by_text("out of date")
    compare(view, FIVE, FIFTEEN, ALL)
    view.locator("#b").fill(FIVE)
    expect(notice).to_be_visible()
    view.locator("#b").fill(FIFTEEN)
    expect(notice).to_be_hidden()
    view.locator("#b").fill(FIVE)
    expect(press(view, "Standard").locator(".score")).to_have_text("5.00")
    expect(notice).to_be_hidden()
    view.locator("#b").fill(FIFTEEN)
    expect(press(view, "Update it").locator(".verdict")).to_have_text("Conflict")


def test_the_scale_agrees_with_the_verdict(view, server):
    result = compare(view, SIGNED, SIGNED.replace("signed", "cancelled"))
    expect(result.locator(".nearest")).not_to_contain_text(re.compile("Equivalent|Minor"))
    answer = align(server, FIVE, FIFTEEN)
    view.page.route("**/align", lambda route: route.fulfill(json=answer))
    for verdict, score, step in [
        ("related", 4.5, "Important information differs"),
        ("a_says_more", 4.6, "Minor details differ"),
        ("equivalent", 4.1, "Equivalent"),
        ("unrelated", 1.4, "Different topics"),
    ]:
        answer |= {"verdict": verdict, "score": score}
        expect(press(view, "Compare").locator(".nearest span")).to_have_text(step)


def test_on_a_phone_the_difference_comes_first_and_leads_to_its_place(phone):
    result = compare(phone.locator("#compare-view"), SIGNED, SIGNED.replace("signed", "cancelled"))
    expect(result.locator("mark")).to_have_count(0)
    expect(result.locator(".differences li")).to_be_in_viewport()
    place = result.locator("[data-side=B] strong")
    expect(place).not_to_be_in_viewport()
    result.get_by_role("button", name="cancelled").tap()
    expect(place).to_be_in_viewport()
    expect(place).to_be_focused()
    unfold(result, LINKS)
    expect(result.locator("mark").first).to_be_visible()
    assert phone.evaluate(CUT_OFF) == []


def test_values_are_spelt_as_people_write_them(view):
    a = "Pay 4.5 thousand euros by March 3rd at noon."
    result = compare(view, a, "Pay 4.6 thousand euros by March 4th at 3 pm.")
    for value in ("(€4,500)", "(3 March)", "(15:00)"):
        expect(result.locator(".differences")).to_contain_text(value)


def test_no_method_explains_itself_in_the_programs_names(view, server):
    for method in server.client.get("/info").json()["methods"]:
        for a, b in [(FIVE, FIFTEEN), (SIGNED, f"{SIGNED} It rained.")]:
            result = compare(view, a, b, method=method["name"])
            unfold(result, "How the score came about")
            assert not re.findall(r"\w_\w|System \d|[Cc]osine|\b[VNP]p\b", view.inner_text())


def test_links_agree_with_the_differences(view):
    def relations(a, b):
        result = compare(view, a, b)
        unfold(result, LINKS)
        rows = result.get_by_role("table", name="Links").locator("tbody tr")
        expect(rows.first).to_be_visible()
        cells = (row.locator("th, td").all_inner_texts() for row in rows.all())
        return {words: relation.partition(" ")[2] for relation, words, _ in cells}

    assert relations("Take 5 mg twice a day.", "Take 5 g twice daily.")["5 mg"] == "differs"
    assert "opposite" in relations("Prices rose in May.", "Prices fell in May.").values()
    harmless = relations("The meeting was called off.", "The meeting was cancelled.")
    assert set(harmless.values()) <= {"equivalent", "harmless rewording"}


def test_a_word_with_two_links_keeps_both(view, server):
    texts = "Take 5 mg twice a day.", "Take 5 g twice daily."
    links = align(server, *texts, method="chunk-rule")["links"]
    assert [link["a"][0]["text"] for link in links].count("Take") == 2
    result = compare(view, *texts, method="chunk-rule")
    expect(result.locator(".lines path")).to_have_count(len(links))
    shared = result.locator("[data-side=A] mark").first
    expect(shared).to_have_attribute("data-sign", "1 ↔, 2 ~")
    shared.hover()
    expect(result.locator("[data-side=B] .lit")).to_have_text(["Take", "5 g"])


def test_links_are_told_apart_without_colour(view):
    result = compare(view, "The dog sleeps in the garden.", "The dog sleeps.")
    unfold(result, LINKS)
    looks = (
        "it => [getComputedStyle(it, '::after').content, getComputedStyle(it).borderBottomStyle]"
    )
    same, alone = (result.locator(f".text .{name}").first for name in ("equivalent", "unmatched"))
    assert not set(same.evaluate(looks)) & set(alone.evaluate(looks))


@pytest.mark.parametrize("method", ["hybrid", "chunk-rule", "bipartite-words", "overlap"])
def test_marks_never_split_a_compound_emoji(view, method):
    a, b = (
        f"Cafe\u0301 for 👨‍👩‍👧 in 🇬🇧 👍🏽:\n{FIVE}",
        f"Cafe\u0301 for 👨‍👩‍👦 in 🇬🇷 👍🏿: {FIFTEEN}",
    )
    result = compare(view, a, b, method=method)
    unfold(result, LINKS)
    pieces = """it => {
        const walker = document.createTreeWalker(it, NodeFilter.SHOW_TEXT), found = [];
        while (walker.nextNode()) found.push(walker.currentNode.data);
        return found;
    }"""
    expect(result.locator(".alignment [data-side=A] mark", has_text="days")).to_be_visible()
    for text in result.locator("[data-side=A] p").all():
        found = text.evaluate(pieces)
        assert "".join(found) == a
        for whole in ("e\u0301", "👨‍👩‍👧", "🇬🇧", "👍🏽"):
            assert any(whole in piece for piece in found)


def test_markup_stays_text(view):
    result = compare(view, f"{FIVE} {MARKUP}", FIVE)
    assert result.locator("[data-side=A] p").text_content() == f"{FIVE} {MARKUP}"
    expect(result.locator("img, textarea, .text p b, .differences b")).to_have_count(0)
    expect(view.page).to_have_title("Compare · SameSense")


def test_the_keyboard_alone_is_enough(page, view):
    def tab_to(locator):
        for _ in range(40):
            page.keyboard.press("Tab")
            if locator.and_(page.locator(":focus-visible")).count():
                return
        pytest.fail(f"Tab does not reach {locator}")

    tab_to(view.locator("#a"))
    page.keyboard.type(FIVE)
    tab_to(view.locator("#b"))
    page.keyboard.type(FIFTEEN)
    page.keyboard.press("Control+Enter")
    expect(view.get_by_role("status").first).to_contain_text("Conflict. 1 difference.")
    tab_to(view.get_by_text(LINKS))
    page.keyboard.press("Enter")
    expect(page.get_by_role("table", name="Links")).to_be_visible()
    tab_to(page.get_by_role("link", name="Duplicates"))
    page.keyboard.press("Enter")
    tab_to(page.locator("#duplicates-view .drop input").first)


def test_all_methods_stand_side_by_side(view, server):
    methods = server.client.get("/info").json()["methods"]
    rows = compare(view, FIVE, FIFTEEN, ALL).locator("tbody tr")
    for method, row in zip(methods, rows.all(), strict=True):
        score = align(server, FIVE, FIFTEEN, method=method["name"])["score"]
        assert float(row.locator(".bar").inner_text()) == pytest.approx(score, abs=0.006)
    expect(press(view, "Phrases, by rule")).to_contain_text("Method: Phrases, by rule")
    expect(menu(view, "Method")).to_be_visible()
    expect(menu(view, "Method")).to_have_value("chunk-rule")


def test_a_hidden_word_measure_is_never_used_and_a_chosen_one_is_named(view):
    sent = []
    view.page.on(
        "request", lambda it: sent.append((it.post_data_json or {}).get("word_similarity"))
    )
    compare(view, FIVE, FIFTEEN, method="bipartite-words")
    menu(view, "Compare words by").select_option("wordnet")
    expect(press(view, ALL)).to_contain_text("WordNet")
    assert "wordnet" in sent
    sent.clear()
    expect(compare(view, FIVE, FIFTEEN, ALL, "hybrid")).not_to_contain_text("WordNet")
    assert set(sent) == {None, "vectors"}


def test_errors_and_warnings_are_shown_and_keep_the_texts(view):
    expect(compare(view, "", FIVE).locator(".warning")).to_contain_text("Text A is blank")
    for button in ("Compare", ALL):
        expect(compare(view, "word " * 4001, FIVE, button)).to_have_count(0)
        expect(error_of(view)).to_contain_text("the limit is 20,000. Split it, or ask whoever")
    expect(view.locator("#b")).to_have_value(FIVE)
    view.page.context.set_offline(True)
    compare(view, FIVE, FIVE)
    expect(error_of(view)).to_contain_text("did not answer")
    view.page.context.set_offline(False)
    expect(compare(view, FIVE, FIVE).locator(".score")).to_have_text("5.00")
    expect(view.locator(".panel .error")).to_be_empty()


def hang(view):
    view.page.route("**/align", lambda route: None, times=1)
    with view.page.expect_request("**/align"):
        view.get_by_role("button", name="Negation").click()


def test_a_newer_comparison_cancels_the_one_in_flight(view):
    hang(view)
    with view.page.expect_event("requestfailed"):
        result = compare(view, FIVE, FIVE)
    expect(result.locator(".score")).to_have_text("5.00")
    expect(view.locator(".panel .error")).to_be_empty()


def test_a_hung_request_ends_with_a_message(page, view):
    page.clock.install()
    hang(view)
    expect(view.get_by_text("Comparing…")).to_be_visible()
    page.clock.fast_forward(61_000)
    expect(error_of(view)).to_contain_text("silent for a minute")
    settle(view)


def test_a_papers_method_says_what_it_does_not_see(view):
    result = compare(view, FIVE, FIFTEEN, method="chunk-rule")
    expect(result).to_contain_text("It does not see that a number")
    links = result.get_by_role("table", name="Links")
    expect(links.get_by_role("row", name="15 days")).to_contain_text("paired")
    expect(links).not_to_contain_text("equivalent")


def test_texts_at_the_length_limit_are_shown_whole(view):
    text = " ".join(f"Crate {number} holds ripe pears." for number in range(100, 789))
    result = compare(view, text, text.replace("788", "7"), method="overlap")
    assert result.locator("[data-side=A] p").text_content() == text
