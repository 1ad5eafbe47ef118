-- Passages that a detector flagged in text which an agent was given. `session` is '' for none.
CREATE TABLE flagged_reads (
    agent   TEXT NOT NULL,
    session TEXT NOT NULL,
    family  TEXT NOT NULL,
    digest  TEXT NOT NULL,
    source  TEXT NOT NULL,
    excerpt TEXT NOT NULL,
    read_at INTEGER NOT NULL,
    PRIMARY KEY (agent, session, family, digest)
) STRICT;
CREATE INDEX flagged_reads_by_time ON flagged_reads (agent, read_at);

-- The families that policy saw when it was staged, as JSON.
ALTER TABLE actions ADD COLUMN findings TEXT NOT NULL DEFAULT '[]';

-- The passages that its card shows, as JSON. They are purged with the payload.
CREATE TABLE flagged_passages (
    action   INTEGER PRIMARY KEY,
    passages TEXT NOT NULL
) STRICT;
