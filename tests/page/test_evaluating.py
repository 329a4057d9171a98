import pytest
from playwright.sync_api import expect

PAIRS = [
    ("The bus was late.", "The bus was late today."),
    ("She bought a bike.", "She bought a bicycle."),
    ("Tea is ready.", "The tea is ready."),
    ("🎉 <b>Refunds</b> take 5 days.", "🎉 <b>Refunds</b> take 15 days."),
    ("Snow fell all night.", "The printer is jammed."),
    ("We ate soup.", "A heron stands in the river."),
]
GRADES = [4, 5, 5, 2, 0, 0]
YES_NO = ["yes", "yes", "yes", "no", "no", "no"]
VERDICTS = ["b_says_more", "equivalent", "equivalent", "conflict", "unrelated", "unrelated"]


def table(labels, header="a,b,label"):
    rows = (f"{a},{b},{label}" for (a, b), label in zip(PAIRS, labels, strict=True))
    return "\n".join([header, *rows])


def settle(page):
    expect(page.locator("#evaluation .output")).to_have_attribute("aria-busy", "false")
    return page.get_by_role("region", name="Evaluation")


def drop(page, content, names=("pairs.csv",)):
    transfer = page.evaluate_handle(
        """([content, names]) => {
            const transfer = new DataTransfer();
            for (const name of names) transfer.items.add(new File([content], name));
            return transfer;
        }""",
        [content, list(names)],
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": transfer})
    return settle(page)


def evaluate(server, content):
    return server.client.post("/evaluate/file", files={"file": ("pairs.csv", content)}).json()


def test_a_dropped_graded_file_gives_figures_a_scatter_and_the_worst_pairs(page, server):
    answer = evaluate(server, table(GRADES))
    result = drop(page, table(GRADES), ["<i>pairs.csv"])
    expect(result.get_by_role("heading").first).to_have_text("<i>pairs.csv: 6 pairs with hybrid")
    pearson = result.get_by_role("row", name="Pearson").locator("td").inner_text().split()[0]
    assert float(pearson) == pytest.approx(answer["pearson"], abs=0.0006)
    points = result.get_by_role("img", name="Score against gold").locator(".point").all()
    for attribute, axis, direction in (("cx", 0, 1), ("cy", 1, -1)):
        places = [direction * float(point.get_attribute(attribute)) for point in points]
        values = [point[axis] for point in answer["plot"]["points"]]
        assert sorted(range(6), key=places.__getitem__) == sorted(range(6), key=values.__getitem__)
    shown = result.locator(".worst [data-side=A]")
    assert shown.all_text_contents() == [pair["a"] for pair in answer["worst"]]
    expect(shown.filter(has_text="Refunds").locator("strong")).to_have_text("5 days")
    expect(result.locator("i, .worst b")).to_have_count(0)


def test_a_chosen_yes_no_file_gives_a_threshold_and_its_curve(page, server):
    threshold = evaluate(server, table(YES_NO))["binary"]["threshold"]
    page.get_by_text("Options", exact=True).click()
    page.get_by_label("Precision wanted").fill("0.9")
    file = {"name": "pairs.csv", "mimeType": "text/csv", "buffer": table(YES_NO).encode("utf-16")}
    page.set_input_files("#file", file)
    result = settle(page)
    assert float(result.locator(".advice b").first.inner_text()) == threshold
    expect(result.locator(".advice")).to_contain_text("For a precision of 0.9")
    expect(result.get_by_role("img", name="Precision against recall")).to_be_visible()


def test_verdicts_give_a_confusion_table_that_fits_a_phone(phone):
    result = drop(phone, table(VERDICTS))
    row = result.get_by_role("table", name="Confusion").locator("tbody tr", has_text="Conflict")
    expect(row.locator("td")).to_have_text(["0", "0", "0", "1", "0", "0"])
    assert phone.evaluate("document.documentElement.scrollWidth") == 320


@pytest.mark.parametrize("labels", [[3] * 6, ["no"] * 6], ids=["one grade", "no yes"])
def test_undefined_figures_are_explained(page, labels):
    result = drop(page, table(labels))
    expect(result.locator(".warning").first).to_be_visible()
    for leak in ("NaN", "null", "Infinity"):
        assert leak not in result.inner_html()


@pytest.mark.parametrize("labels", [GRADES, YES_NO], ids=["graded", "yes/no"])
def test_a_file_is_evaluated_with_all_methods(page, server, labels):
    names = [method["name"] for method in server.client.get("/info").json()["methods"]]
    drop(page, table(labels))
    page.get_by_role("button", name="Evaluate with all methods").click()
    rows = page.get_by_role("table", name="Methods evaluated").locator("tbody tr")
    expect(rows.locator("th")).to_have_text(names)
    rows.get_by_role("button", name="overlap").click()
    expect(settle(page)).to_contain_text("6 pairs with overlap")


def test_columns_that_cannot_be_guessed_are_listed_and_can_be_named(page):
    content = table([f"{grade},7" for grade in GRADES], header="north,south,mine,yours")
    drop(page, content)
    expect(page.locator("#evaluation .error")).to_contain_text("yours")
    expect(page.locator("#column-a")).to_be_visible()
    for field, column in (("a", "north"), ("b", "south"), ("gold", "mine")):
        page.fill(f"#column-{field}", column)
    page.keyboard.press("Enter")
    expect(settle(page)).to_contain_text("6 pairs")


def test_a_bad_row_is_named_and_can_be_skipped(page):
    drop(page, table([4, 5, "lots", 2, 0, 0]))
    expect(page.locator("#evaluation .error")).to_contain_text("line 4", ignore_case=True)
    page.get_by_label("Skip bad rows").check()
    page.click("#evaluate-one")
    expect(settle(page)).to_contain_text("5 pairs")


def test_no_file_two_files_and_a_huge_file_are_refused(page, server, tmp_path):
    alert = page.locator("#evaluation").get_by_role("alert")
    page.click("#evaluate-one")
    expect(alert).to_contain_text("Choose one file")
    huge = tmp_path / "huge.csv"
    huge.write_bytes(bytes(server.client.get("/info").json()["limits"]["max_body_bytes"] + 1))
    page.set_input_files("#file", huge)
    expect(alert).to_contain_text("huge.csv is over this server's limit")
    drop(page, table(GRADES), ["one.csv", "two.csv"])
    expect(alert).to_contain_text("Choose one file")
