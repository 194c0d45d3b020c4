-- Everything that a server or a player keeps: worlds, libraries, saved inputs, settings.
CREATE TABLE records (
    scope TEXT NOT NULL CHECK (scope IN ('server', 'player')),
    owner INTEGER NOT NULL,
    kind  TEXT NOT NULL,
    key   TEXT NOT NULL,  -- the name, case folded
    name  TEXT NOT NULL,
    size  INTEGER NOT NULL,  -- bytes, ahead of the large columns so that quotas skip them
    terms TEXT NOT NULL,  -- JSON list of names within, for autocomplete
    body  TEXT NOT NULL,  -- JSON
    UNIQUE (scope, owner, kind, key)
);

CREATE TABLE reminders (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    player   INTEGER NOT NULL,
    server   INTEGER,
    channel  INTEGER,  -- null for a direct message
    text     TEXT NOT NULL,
    due      REAL NOT NULL,  -- Unix time
    next_try REAL NOT NULL
);
CREATE INDEX reminders_by_player ON reminders (player);
CREATE INDEX reminders_by_next_try ON reminders (next_try);

-- What Discord was last told that the commands are.
CREATE TABLE synced (
    application INTEGER PRIMARY KEY,
    digest      TEXT NOT NULL
);
