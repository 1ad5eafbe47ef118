-- Outcomes that are still to be posted to their agents' callback endpoints.
CREATE TABLE callbacks (
    -- The audit entry that settled it.
    seq      INTEGER PRIMARY KEY,
    action   TEXT NOT NULL UNIQUE,
    agent    TEXT NOT NULL,
    attempts INTEGER NOT NULL,
    due_at   INTEGER NOT NULL
) STRICT;
CREATE INDEX callbacks_by_time ON callbacks (agent, due_at);
