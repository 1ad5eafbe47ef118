-- The ids that a backend's reads have returned to each session of each agent.
CREATE TABLE provenance (
    agent   TEXT NOT NULL,
    -- A digest of the session and the backend.
    reader  TEXT NOT NULL,
    -- A digest of the id, so that a row has one size and holds nobody's data.
    target  TEXT NOT NULL,
    read_at INTEGER NOT NULL,
    -- When its whole record was last read, or 0.
    full_at INTEGER NOT NULL,
    PRIMARY KEY (agent, reader, target)
) STRICT, WITHOUT ROWID;
CREATE INDEX provenance_by_time ON provenance (agent, read_at);
