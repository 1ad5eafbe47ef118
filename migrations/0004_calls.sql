-- The project folder, as the agent named it.
ALTER TABLE actions ADD COLUMN folder TEXT;

-- A runtime's tool calls, from when one is staged until it is reported or given up.
CREATE TABLE calls (
    -- As first staged. An edit or a refresh is reached from it.
    action      TEXT PRIMARY KEY,
    agent       TEXT NOT NULL,
    digest      TEXT NOT NULL,
    id          TEXT,
    -- The idempotency key by which a retry joins it. For a prompt, its digest before any edit.
    key         TEXT,
    is_prompt   INTEGER NOT NULL,
    released_at INTEGER,
    -- Its approval has answered the runtime's own prompt, which it does once.
    prompted    INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX calls_by_digest ON calls (digest);
CREATE INDEX calls_by_id ON calls (id) WHERE id IS NOT NULL;
CREATE INDEX calls_by_key ON calls (key) WHERE key IS NOT NULL;
