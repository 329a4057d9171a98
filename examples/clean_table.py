"""Drops a DataFrame's sure duplicates, and marks the rows that a person should look at.

Run it, with pandas installed: python examples/clean_table.py
"""

import pandas as pd

from samesense import Engine

SUPPLIERS = pd.DataFrame(
    [
        ("Harbour Bakery", "12 North Quay Street", "orders@harbour.example"),
        ("HARBOUR BAKERY", "12 N. Quay St", None),
        ("Harbour Bakery", "80 Mill Road", None),
        ("Greenfield Dairy", "4 Meadow Lane", "milk@greenfield.example"),
        ("Greenfield Dairy and Farm Shop", "4 Meadow Ln", None),
    ],
    columns=["name", "address", "email"],
)


def cleaned(table: pd.DataFrame, columns: list[str], engine: Engine) -> pd.DataFrame:
    """The rows to keep, with the label of the row that each may repeat."""
    found = engine.duplicates(table, columns=columns)
    dropped = {each.index for group in found for each in group.duplicates}
    may_repeat = {each.index: table.index[each.of] for each in found.possible}
    kept = [position for position in range(len(table)) if position not in dropped]
    return table.iloc[kept].assign(may_repeat=[may_repeat.get(position, "") for position in kept])


if __name__ == "__main__":
    print(cleaned(SUPPLIERS, ["name", "address", "email"], Engine.load()).to_string())
