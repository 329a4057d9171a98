import pytest
from playwright.sync_api import expect
from server import running_server

FIVE, FIFTEEN = "Refunds take 5 days.", "A refund takes 15 days."
MARKUP = '<img src="x" onerror="document.title=1"> <b>bold</b> &amp; </textarea>'


def settle(page):
    expect(page.locator("#comparison .output")).to_have_attribute("aria-busy", "false")
    return page.get_by_role("region", name="Result")


def compare(page, a, b, button="#compare-one"):
    page.get_by_label("Text A", exact=True).fill(a)
    page.get_by_label("Text B", exact=True).fill(b)
    page.click(button)
    return settle(page)


def align(server, a, b, **options):
    return server.client.post("/align", json={"a": a, "b": b, **options}).json()


def test_the_page_has_a_strict_policy_and_serves_only_its_own_files(server):
    policy = server.client.get("/").headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    missing = server.client.get("/static/page.py")
    assert (missing.status_code, missing.json()["error_type"]) == (404, "validation")


def test_it_shows_what_the_service_answers(page, server):
    answer = align(server, FIVE, FIFTEEN)
    result = compare(page, FIVE, FIFTEEN)
    assert float(result.locator(".score").inner_text()) == pytest.approx(answer["score"], abs=0.006)
    expect(result.locator(".verdict")).to_have_text("Conflict")
    expect(result.locator(".scale li")).to_have_count(6)
    expect(result.locator(".nearest b")).to_have_text(str(int(answer["score"] + 0.5)))
    difference = result.locator(".differences li").first
    expect(difference.locator(".kind")).to_have_text("number")
    expect(difference.locator("q")).to_have_text(["5 days", "15 days"])
    result.locator("summary", has_text="Links").click()
    rows = result.get_by_role("table", name="Links").locator("tbody tr")
    expect(rows).to_have_count(len(answer["links"]))


def test_each_example_shows_what_its_name_says(page):
    for name, selector, text in [
        ("Changed number", ".kind", "number"),
        ("Paraphrase", ".verdict", "Equivalent"),
        ("Swapped roles", ".kind", "role"),
        ("Negation", ".kind", "negation"),
        ("Dropped condition", ".kind", "condition"),
    ]:
        page.get_by_role("button", name=name).click()
        assert settle(page).locator(selector).first.inner_text() == text


def test_links_are_drawn_and_told_apart_without_colour(page):
    result = compare(page, "The dog sleeps in the garden.", "The dog sleeps.")
    expect(result.locator(".lines path").first).to_be_attached()
    looks = (
        "it => [getComputedStyle(it, '::after').content, getComputedStyle(it).borderBottomStyle]"
    )
    same, alone = (result.locator(f".text .{name}").first for name in ("equivalent", "unmatched"))
    assert not set(same.evaluate(looks)) & set(alone.evaluate(looks))
    same.hover()
    expect(result.locator("[data-side=B] .lit")).to_contain_text("dog")


@pytest.mark.parametrize("method", ["hybrid", "chunk-rule", "bipartite-words"])
def test_highlights_stay_right_after_emoji(page, server, method):
    texts = {
        "a": f"👨‍👩‍👧 🎉 Cafe\u0301 news:\n{FIVE}",
        "b": f"👨‍👩‍👧 🎉 Cafe\u0301 news: {FIFTEEN}",
    }
    answer = align(server, **texts, method=method)
    page.select_option("#method", method)
    result = compare(page, **texts)
    links = sorted(answer["links"], key=lambda link: link["a"][0]["start"] if link["a"] else 1e9)
    assert links
    for side, text in texts.items():
        shown = result.locator(f"[data-side={side.upper()}]")
        assert shown.text_content() == text
        for index, link in enumerate(links):
            marked = shown.locator(f"[data-link='{index}']").all_text_contents()
            assert "".join(marked) == "".join(span["text"] for span in link[side])
        differing = [found[side]["text"] for found in answer["differences"] if found[side]]
        assert "".join(shown.locator("strong").all_text_contents()) == "".join(differing)


def test_markup_stays_text(page):
    result = compare(page, f"{FIVE} {MARKUP}", FIVE)
    assert result.locator("[data-side=A]").text_content() == f"{FIVE} {MARKUP}"
    expect(result.locator("img, textarea, .text b, .differences b")).to_have_count(0)
    expect(page).to_have_title("SameSense")


def test_the_keyboard_alone_is_enough(page):
    def tab_to(selector):
        for _ in range(30):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus-visible").count():
                return
        pytest.fail(f"Tab does not reach {selector}")

    tab_to("#a")
    page.keyboard.type(FIVE)
    tab_to("#b")
    page.keyboard.type(FIFTEEN)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#comparison").get_by_role("status")).to_contain_text("Conflict")
    tab_to("#method")
    page.keyboard.type("overlap")
    tab_to("#compare-one")
    page.keyboard.press("Enter")
    expect(settle(page)).to_contain_text("overlap gives a score but no verdict")
    tab_to("#comparison summary")
    page.keyboard.press("Enter")
    expect(page.get_by_role("table", name="Links")).to_be_visible()
    tab_to("#file")


@pytest.mark.parametrize("button", ["#compare-one", "#compare-all"])
def test_a_phone_shows_the_result_without_scrolling_sideways(phone, button):
    result = compare(phone, f"{FIVE} {'x' * 200}", FIFTEEN, button)
    expect(result).to_be_in_viewport()
    for summary in result.locator("summary").all():
        summary.tap()
    assert phone.evaluate("document.documentElement.scrollWidth") == 320


def test_the_colours_follow_the_system(page):
    def brightness():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/g)")
        return sum(map(int, colour)) / 3

    assert brightness() > 200
    page.emulate_media(color_scheme="dark")
    assert brightness() < 50


def test_all_methods_stand_side_by_side(page, server):
    methods = server.client.get("/info").json()["methods"]
    expect(page.locator("#method option")).to_have_count(len(methods))
    rows = compare(page, FIVE, FIFTEEN, "#compare-all").locator("tbody tr")
    expect(rows.locator("th")).to_have_text([method["name"] for method in methods])
    for method, row in zip(methods, rows.all(), strict=True):
        score = align(server, FIVE, FIFTEEN, method=method["name"])["score"]
        assert float(row.locator(".bar").inner_text()) == pytest.approx(score, abs=0.006)
    page.get_by_role("button", name="chunk-rule").click()
    expect(page.locator(".signature")).to_contain_text("method:chunk-rule")


def test_word_similarity_is_offered_and_sent_only_where_it_applies(page):
    expect(page.get_by_label("Word similarity")).to_be_hidden()
    page.select_option("#method", "bipartite-words")
    page.get_by_label("Word similarity").select_option("wordnet")
    expect(compare(page, FIVE, FIFTEEN)).to_contain_text("word_similarity:wordnet")
    page.select_option("#method", "overlap")
    expect(compare(page, FIVE, FIFTEEN)).to_contain_text("method:overlap")


def test_errors_and_warnings_are_shown_and_keep_the_texts(page):
    alert = page.locator("#comparison").get_by_role("alert")
    expect(compare(page, "", FIVE).locator(".warning")).to_contain_text("blank")
    for button in ("#compare-one", "#compare-all"):
        expect(compare(page, "word " * 4001, FIVE, button)).to_have_count(0)
        expect(alert).to_contain_text("the limit is 20,000")
    expect(page.locator("#b")).to_have_value(FIVE)
    page.context.set_offline(True)
    compare(page, FIVE, FIVE)
    expect(alert).to_contain_text("did not answer")
    page.context.set_offline(False)
    expect(compare(page, FIVE, FIVE).locator(".score")).to_have_text("5.00")
    expect(alert).to_be_empty()


def test_a_newer_comparison_cancels_the_one_in_flight(page):
    page.route("**/align", lambda route: None, times=1)  # never answered
    with page.expect_request("**/align"):
        page.get_by_role("button", name="Negation").click()
    with page.expect_event("requestfailed"):
        result = compare(page, FIVE, FIVE)
    expect(result.locator(".score")).to_have_text("5.00")
    expect(page.locator("#comparison .error")).to_be_empty()


def test_the_page_supplies_the_key_and_does_not_store_it(visit, page):
    expect(page.locator("#key")).to_be_hidden()
    with running_server(api_key="key-42") as guarded:
        page = visit(guarded.url)
        page.get_by_label("Key").fill("ключ")  # a header cannot hold this as it is
        compare(page, FIVE, FIVE)
        expect(page.locator("#comparison .error")).to_contain_text("key is missing or wrong")
        expect(page.get_by_label("Key")).to_be_focused()
        page.get_by_label("Key").fill("key-42")
        expect(compare(page, FIVE, FIVE).locator(".score")).to_have_text("5.00")
        assert page.evaluate("localStorage.length + sessionStorage.length + document.cookie") == "0"


def test_a_method_that_is_not_installed_cannot_be_chosen(page, server):
    info = server.client.get("/info").json()
    absent = info["methods"][-1]
    absent["available"] = False
    page.route("**/info", lambda route: route.fulfill(json=info))
    page.reload()
    expect(page.locator(f"option[value={absent['name']}]")).to_be_disabled()
    rows = compare(page, FIVE, FIFTEEN, "#compare-all").locator("tbody tr")
    expect(rows.last).to_contain_text("samesense download")


def test_texts_at_the_length_limit_are_shown_whole(page):
    text = " ".join(f"Crate {number} holds ripe pears." for number in range(100, 789))
    page.select_option("#method", "overlap")
    result = compare(page, text, text.replace("788", "7"))
    assert result.locator("[data-side=A]").text_content() == text
