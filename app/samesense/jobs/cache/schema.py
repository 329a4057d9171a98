"""The tables of the collections, as the steps that lead from an empty database to each format.

Names, ids and texts are stored as bytes, so any text will do. An item's `number` is the
database's own key for it. Its column `codes` is `SearchEntry.numbers`.
"""

# Never change a released step: add one. Each database fills in its own column types.
MIGRATIONS = (
    (
        "CREATE TABLE samesense_format (version INTEGER NOT NULL)",
        "INSERT INTO samesense_format VALUES (1)",
        "CREATE TABLE samesense_collections (id BIGINT PRIMARY KEY, name {bytes} NOT NULL UNIQUE,"
        " encoder TEXT NOT NULL)",
        "CREATE TABLE samesense_items (number {serial},"
        " collection BIGINT NOT NULL REFERENCES samesense_collections ON DELETE CASCADE,"
        " id {bytes} NOT NULL, content {bytes} NOT NULL, expires DOUBLE PRECISION,"
        " encoder TEXT NOT NULL, codes BIGINT NOT NULL, vector {vector} NOT NULL,"
        " UNIQUE (collection, id))",
        "CREATE INDEX samesense_expiry ON samesense_items (expires) WHERE expires IS NOT NULL",
        "CREATE TABLE samesense_keys (item BIGINT NOT NULL REFERENCES samesense_items"
        " ON DELETE CASCADE, collection BIGINT NOT NULL, hash BIGINT NOT NULL,"
        " PRIMARY KEY (item, hash))",
        "CREATE INDEX samesense_sharing ON samesense_keys (collection, hash, item)",
    ),
    (
        "ALTER TABLE samesense_items ADD COLUMN scope {bytes} NOT NULL DEFAULT {no_bytes}",
        # "+ 0" keeps this index and that of the ids apart. For a collection that is newer than its
        # statistics, PostgreSQL would take either, and read the whole collection for one item.
        "CREATE INDEX samesense_scopes ON samesense_items ((collection + 0), scope, number)",
    ),
)
FORMAT = len(MIGRATIONS)
