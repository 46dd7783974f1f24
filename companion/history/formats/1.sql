CREATE TABLE games (
    id TEXT PRIMARY KEY,
    started_at REAL NOT NULL,
    duration_s REAL NOT NULL,
    line_up TEXT NOT NULL,
    winning_side INTEGER,
    winner TEXT,
    reason TEXT NOT NULL
);
CREATE INDEX games_by_date ON games (started_at, id);
CREATE INDEX games_by_time ON games (line_up, duration_s) WHERE winner IS NOT NULL;

CREATE TABLE players (
    game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
    number INTEGER NOT NULL,
    side INTEGER NOT NULL,
    name TEXT NOT NULL,
    won INTEGER NOT NULL,
    PRIMARY KEY (game, number)
) WITHOUT ROWID;
CREATE INDEX players_by_name ON players (name, won);

CREATE TABLE rulings (
    game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
    number INTEGER NOT NULL,
    at REAL NOT NULL,
    player TEXT,
    ruling TEXT NOT NULL,
    reason TEXT NOT NULL,
    via TEXT NOT NULL,
    PRIMARY KEY (game, number)
) WITHOUT ROWID;

CREATE TABLE corrections (
    game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
    number INTEGER NOT NULL,
    at REAL NOT NULL,
    text TEXT NOT NULL,
    undone INTEGER NOT NULL,
    PRIMARY KEY (game, number)
) WITHOUT ROWID;

CREATE TABLE race (
    game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
    number INTEGER NOT NULL,
    at REAL NOT NULL,
    side INTEGER NOT NULL,
    piles INTEGER NOT NULL,
    PRIMARY KEY (game, number)
) WITHOUT ROWID;

-- At most one row. `state` is JSON.
CREATE TABLE open_game (id TEXT NOT NULL, state TEXT NOT NULL);

-- `value` is JSON.
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);
