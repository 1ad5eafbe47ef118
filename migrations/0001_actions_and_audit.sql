-- Times are Unix milliseconds. Digests are hex SHA-256.

CREATE TABLE audit (
    seq    INTEGER PRIMARY KEY,
    -- Set when the entry changed this action's state.
    action INTEGER,
    line   TEXT NOT NULL
) STRICT;
CREATE INDEX audit_by_action ON audit (action);

CREATE TABLE actions (
    -- The audit entries that staged it and that last changed it.
    seq         INTEGER PRIMARY KEY,
    changed_seq INTEGER NOT NULL,
    id          TEXT NOT NULL UNIQUE,
    kind        TEXT NOT NULL,
    state       TEXT NOT NULL,
    hash        TEXT NOT NULL,
    performer   TEXT NOT NULL,
    agent       TEXT NOT NULL,
    session     TEXT,
    verb        TEXT NOT NULL,
    subject     TEXT NOT NULL,
    flags       TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    updated_at  INTEGER NOT NULL,
    expires_at  INTEGER NOT NULL,
    -- Equal for requests with the same kind, arguments and performer.
    fingerprint TEXT NOT NULL,
    replaces    TEXT,
    replaced_by TEXT,
    decided_by  TEXT,
    mark        TEXT,
    marked_at   INTEGER,
    reason      TEXT,
    note        TEXT,
    result      TEXT
) STRICT;
CREATE INDEX actions_by_state ON actions (state, changed_seq);
CREATE INDEX actions_by_change ON actions (changed_seq);
CREATE INDEX actions_by_agent ON actions (agent);
CREATE INDEX actions_by_fingerprint ON actions (fingerprint, agent);
CREATE INDEX actions_by_deadline ON actions (expires_at) WHERE state IN ('staged', 'approved');

-- Apart from `actions`, so that a change of state does not rewrite a large payload.
CREATE TABLE payloads (
    action    INTEGER PRIMARY KEY,
    canonical TEXT NOT NULL
) STRICT;

-- What targets held when they were previewed, once however many actions saw it.
CREATE TABLE blobs (
    digest TEXT PRIMARY KEY,
    bytes  BLOB NOT NULL
) STRICT;
CREATE TABLE blob_uses (
    action INTEGER NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (action, digest)
) STRICT, WITHOUT ROWID;

CREATE TABLE idempotency_keys (
    agent   TEXT NOT NULL,
    key     TEXT NOT NULL,
    request TEXT NOT NULL,
    action  TEXT NOT NULL,
    PRIMARY KEY (agent, key)
) STRICT, WITHOUT ROWID;

CREATE TABLE spent_marks (
    issuer TEXT NOT NULL,
    jti    TEXT NOT NULL,
    PRIMARY KEY (issuer, jti)
) STRICT, WITHOUT ROWID;

-- The targets of staged actions, to show overlaps.
CREATE TABLE claims (
    action INTEGER NOT NULL,
    target TEXT NOT NULL,
    PRIMARY KEY (action, target)
) STRICT, WITHOUT ROWID;
CREATE INDEX claims_by_target ON claims (target);

-- How many staged actions each agent has, so that its limit costs no count.
CREATE TABLE waiting (
    agent  TEXT PRIMARY KEY,
    staged INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TRIGGER action_staged AFTER INSERT ON actions WHEN NEW.state = 'staged'
BEGIN
    INSERT INTO waiting VALUES (NEW.agent, 1) ON CONFLICT DO UPDATE SET staged = staged + 1;
END;

CREATE TRIGGER action_decided AFTER UPDATE OF state ON actions
WHEN OLD.state = 'staged' AND NEW.state <> 'staged'
BEGIN
    UPDATE waiting SET staged = staged - 1 WHERE agent = OLD.agent;
    DELETE FROM claims WHERE action = OLD.seq;
END;

-- The desktop's settings, as the operator signed them. The last row is in force.
CREATE TABLE settings (
    seq       INTEGER PRIMARY KEY,
    yaml      TEXT NOT NULL,
    signature TEXT NOT NULL
) STRICT;
