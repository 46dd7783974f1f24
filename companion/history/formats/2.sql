-- `needed` and `head_starts_s` are JSON, one number a side. Empty means an even game.
ALTER TABLE games ADD COLUMN needed TEXT NOT NULL DEFAULT '[]';
ALTER TABLE games ADD COLUMN head_starts_s TEXT NOT NULL DEFAULT '[]';
ALTER TABLE games ADD COLUMN how TEXT NOT NULL DEFAULT 'call';
ALTER TABLE games ADD COLUMN margin_s REAL;
-- Which best times the game competes with. NULL if it sets none.
ALTER TABLE games ADD COLUMN contest TEXT;

-- Format 1 named a winner only for a call, and told of other endings in the reason alone.
UPDATE games SET how = CASE
    WHEN reason LIKE 'The table gave the game to %' THEN 'award'
    WHEN reason LIKE '% made a false call, which loses the game.' THEN 'false-call'
    WHEN reason LIKE 'Time is up%' THEN 'time'
    ELSE 'call'
END WHERE winner IS NULL;
UPDATE games SET contest = line_up WHERE how = 'call' AND winning_side IS NOT NULL;
DROP INDEX games_by_time;
CREATE INDEX games_by_time ON games (contest, duration_s) WHERE contest IS NOT NULL;

-- `player` is the name without its letter case. `solo` and `started_at` repeat the game's, so
-- that one index answers for the leaderboard and for a player's run of results.
ALTER TABLE players ADD COLUMN player TEXT NOT NULL DEFAULT '';
ALTER TABLE players ADD COLUMN solo INTEGER NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN started_at REAL NOT NULL DEFAULT 0;
UPDATE players SET
    player = player_key(name),
    started_at = (SELECT started_at FROM games WHERE id = game);
DROP INDEX players_by_name;
CREATE INDEX players_by_date ON players (player, started_at, game, solo, won, side, name);

-- What was seen, called and corrected, in the order of the rowid. `entry` is JSON.
CREATE TABLE log (game TEXT NOT NULL, entry TEXT NOT NULL);
CREATE INDEX log_by_game ON log (game);

-- Ids alone, so that a table that still holds a deleted game cannot save it again.
CREATE TABLE deleted (game TEXT PRIMARY KEY) WITHOUT ROWID;
