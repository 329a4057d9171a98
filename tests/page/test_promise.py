"""A promise that cannot be made, as the page shows it."""

from acting import choose_file, open_view, unfold
from playwright.sync_api import expect

ROWS = "a,b,same\nIt rains.,It is raining.,yes\nI sing.,The rug is red.,no\n"


def test_the_reason_is_shown_and_no_profile_is_offered(page):
    view = open_view(page, "Evaluate and fit")
    choose_file(view, "shop.csv", ROWS)
    unfold(view, "Options for fitting")
    view.get_by_label("Largest share of wrong passes").fill("5")
    view.get_by_role("button", name="Fit a profile").click()
    expect(view.get_by_role("alert").filter(has_text="cannot be promised")).to_be_visible()
    expect(view.get_by_role("button", name="Download the profile")).to_have_count(0)
