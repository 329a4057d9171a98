"""The groups of duplicates as one HTML page, for a person to look through."""

from collections.abc import Sequence

from samesense.evaluation.pages import render_page
from samesense.jobs.duplicates import Group

MOST_GROUPS, MOST_MEMBERS = 2_000, 20


def render_groups(
    name: str,
    against: str | None,
    groups: Sequence[Group],
    texts: Sequence[str],
    lines: Sequence[int],
) -> str:
    """The least sure come first, since those are the ones worth a look."""
    numbered = [
        (number, group.keep, sorted(group.duplicates, key=lambda each: each.probability))
        for number, group in enumerate(groups, 1)
    ]
    numbered.sort(key=lambda entry: entry[2][0].probability)
    return render_page(
        "groups.html.jinja",
        title=f"Duplicates in {name}",
        against=against,
        groups=numbered[:MOST_GROUPS],
        group_count=len(groups),
        duplicate_count=sum(len(group.duplicates) for group in groups),
        most_members=MOST_MEMBERS,
        texts=texts,
        lines=lines,
    )
