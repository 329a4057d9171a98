"""The groups of duplicates as one HTML page, for a person to look through."""

from collections.abc import Sequence

from samesense.jobs.dedupe.groups import Duplicate, Duplicates, Group, Possible
from samesense.jobs.html import render_page

MOST_GROUPS, MOST_MEMBERS, MOST_POSSIBLE = 2_000, 20, 2_000


def least_sure_first(groups: Sequence[Group]) -> list[tuple[int, int, list[Duplicate]]]:
    """Each group's number, kept text and duplicates. The least sure are the ones worth a look."""
    numbered = [
        (number, group.keep, sorted(group.duplicates, key=lambda each: each.probability))
        for number, group in enumerate(groups, 1)
    ]
    return sorted(numbered, key=lambda entry: entry[2][0].probability)


def likeliest_first(possible: Sequence[Possible]) -> list[Possible]:
    """The possible duplicates in the order in which a look at them pays most."""
    return sorted(possible, key=lambda each: -each.probability)


def render_groups(
    name: str,
    against: str | None,
    groups: Duplicates,
    texts: Sequence[str],
    lines: Sequence[int],
    warnings: Sequence[str],
) -> str:
    """The possible duplicates, then the groups. `against` is the other list's name."""
    return render_page(
        "groups.html.jinja",
        title=f"Duplicates in {name}",
        against=against,
        groups=least_sure_first(groups)[:MOST_GROUPS],
        group_count=len(groups),
        duplicate_count=sum(len(group.duplicates) for group in groups),
        possible=likeliest_first(groups.possible)[:MOST_POSSIBLE],
        possible_count=len(groups.possible),
        warnings=warnings,
        most_members=MOST_MEMBERS,
        texts=texts,
        lines=lines,
    )
