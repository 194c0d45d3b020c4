-- The question behind each reply's controls.
CREATE TABLE questions (
    id      TEXT PRIMARY KEY,
    player  INTEGER NOT NULL,
    server  INTEGER,
    expires REAL NOT NULL,  -- Unix time
    size    INTEGER NOT NULL,
    body    BLOB NOT NULL
);
CREATE INDEX questions_by_player ON questions (player, expires, size);
CREATE INDEX questions_by_server ON questions (server);
CREATE INDEX questions_by_expiry ON questions (expires);

-- Why a reminder was given up. From then on, next_try is when it leaves the player's list.
ALTER TABLE reminders ADD COLUMN failure TEXT;

-- What /server import replaced, kept for a while in case that was a mistake.
CREATE TABLE replaced (
    server  INTEGER NOT NULL,
    expires REAL NOT NULL,  -- the same for all that one import replaced
    kind    TEXT NOT NULL,
    key     TEXT NOT NULL,
    name    TEXT NOT NULL,
    body    TEXT NOT NULL,
    UNIQUE (server, expires, kind, key)
);

-- Servers that removed the bot, and since when, for the purge.
CREATE TABLE departures (
    server INTEGER PRIMARY KEY,
    since  REAL NOT NULL
);
