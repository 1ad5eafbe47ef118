ALTER TABLE actions ADD COLUMN edited_by TEXT;
ALTER TABLE actions ADD COLUMN purged INTEGER NOT NULL DEFAULT 0;
CREATE INDEX actions_by_group ON actions (state, agent, session);
-- Holds all that the history is filtered by, so that a rare match is found without reading rows.
DROP INDEX actions_by_change;
CREATE INDEX actions_by_change ON actions (changed_seq, state, agent, kind, updated_at);
CREATE INDEX blob_uses_by_digest ON blob_uses (digest);

-- A row's id is its action's `changed_seq`, so matches come out in the history's order.
CREATE VIRTUAL TABLE search USING fts5 (
    text, content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2'
);
-- The row that `search` holds for each action.
CREATE TABLE searchable (
    action      INTEGER PRIMARY KEY,
    changed_seq INTEGER NOT NULL UNIQUE
) STRICT;

-- Digests of the addresses that the gate has sent mail to.
CREATE TABLE recipients (digest TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
