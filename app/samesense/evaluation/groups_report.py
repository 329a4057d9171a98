"""The groups of duplicates as one HTML page, for a person to look through."""

from collections.abc import Sequence

from samesense.evaluation.pages import render_page
from samesense.jobs.duplicates import Duplicate, Group

MOST_GROUPS, MOST_MEMBERS = 2_000, 20


def least_sure_first(groups: Sequence[Group]) -> list[tuple[int, int, list[Duplicate]]]:
    """Each group's number, kept text and duplicates. The least sure are the ones worth a look."""
    numbered = [
        (number, group.keep, sorted(group.duplicates, key=lambda each: each.probability))
        for number, group in enumerate(groups, 1)
    ]
    return sorted(numbered, key=lambda entry: entry[2][0].probability)


def render_groups(
    name: str,
    against: str | None,
    groups: Sequence[Group],
    texts: Sequence[str],
    lines: Sequence[int],
) -> str:
    return render_page(
        "groups.html.jinja",
        title=f"Duplicates in {name}",
        against=against,
        groups=least_sure_first(groups)[:MOST_GROUPS],
        group_count=len(groups),
        duplicate_count=sum(len(group.duplicates) for group in groups),
        most_members=MOST_MEMBERS,
        texts=texts,
        lines=lines,
    )
