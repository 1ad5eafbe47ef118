-- The twin of SQLite's migrations up to 0009, where the tables are explained. Text is compared
-- byte by byte, as it is there, whatever the database's locale.

CREATE TABLE audit (
    seq    BIGINT PRIMARY KEY,
    action BIGINT,
    line   TEXT NOT NULL
);
CREATE INDEX audit_by_action ON audit (action);

CREATE TABLE actions (
    seq         BIGINT PRIMARY KEY,
    changed_seq BIGINT NOT NULL,
    id          TEXT COLLATE "C" NOT NULL UNIQUE,
    kind        TEXT COLLATE "C" NOT NULL,
    state       TEXT COLLATE "C" NOT NULL,
    hash        TEXT NOT NULL,
    performer   TEXT NOT NULL,
    agent       TEXT COLLATE "C" NOT NULL,
    session     TEXT COLLATE "C",
    verb        TEXT NOT NULL,
    subject     TEXT NOT NULL,
    flags       TEXT NOT NULL,
    created_at  BIGINT NOT NULL,
    updated_at  BIGINT NOT NULL,
    expires_at  BIGINT NOT NULL,
    fingerprint TEXT COLLATE "C" NOT NULL,
    replaces    TEXT COLLATE "C",
    replaced_by TEXT COLLATE "C",
    decided_by  TEXT,
    mark        TEXT,
    marked_at   BIGINT,
    reason      TEXT,
    note        TEXT,
    result      TEXT,
    edited_by   TEXT,
    purged      BOOLEAN NOT NULL DEFAULT false,
    effect      TEXT,
    rule        TEXT COLLATE "C",
    cause       TEXT,
    because     TEXT,
    amount      TEXT,
    currency    TEXT COLLATE "C",
    folder      TEXT,
    findings    TEXT NOT NULL DEFAULT '[]'
);
CREATE INDEX actions_by_state ON actions (state, changed_seq);
CREATE INDEX actions_by_change ON actions (changed_seq);
CREATE INDEX actions_by_agent ON actions (agent, seq);
CREATE INDEX actions_by_fingerprint ON actions (fingerprint, agent);
CREATE INDEX actions_by_deadline ON actions (expires_at) WHERE state IN ('staged', 'approved');
CREATE INDEX actions_by_group ON actions (state, agent, session NULLS FIRST, seq);
CREATE INDEX actions_by_mark ON actions (agent, marked_at) WHERE marked_at IS NOT NULL;
CREATE INDEX orders_by_mark ON actions (currency, marked_at) WHERE amount IS NOT NULL;
CREATE INDEX actions_by_time ON actions (created_at);
CREATE INDEX actions_by_revision ON actions (replaces) WHERE replaces IS NOT NULL;

CREATE TABLE payloads (
    action    BIGINT PRIMARY KEY,
    canonical TEXT NOT NULL
);

CREATE TABLE blobs (
    digest TEXT COLLATE "C" PRIMARY KEY,
    bytes  BYTEA NOT NULL
);
CREATE TABLE blob_uses (
    action BIGINT NOT NULL,
    digest TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (action, digest)
);
CREATE INDEX blob_uses_by_digest ON blob_uses (digest);

CREATE TABLE idempotency_keys (
    agent   TEXT COLLATE "C" NOT NULL,
    key     TEXT COLLATE "C" NOT NULL,
    request TEXT NOT NULL,
    action  TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (agent, key)
);

CREATE TABLE spent_marks (
    issuer TEXT COLLATE "C" NOT NULL,
    jti    TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (issuer, jti)
);

-- A target can be longer than a B-tree's keys may be, so the index is a radix tree.
CREATE TABLE claims (
    action BIGINT NOT NULL,
    target TEXT COLLATE "C" NOT NULL
);
CREATE INDEX claims_by_action ON claims (action);
CREATE INDEX claims_by_target ON claims USING spgist (target);
-- Logical replication needs this of a table that has no key.
ALTER TABLE claims REPLICA IDENTITY FULL;

CREATE TABLE waiting (
    agent  TEXT COLLATE "C" PRIMARY KEY,
    staged BIGINT NOT NULL
);

CREATE FUNCTION action_staged() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO waiting VALUES (NEW.agent, 1)
        ON CONFLICT (agent) DO UPDATE SET staged = waiting.staged + 1;
    RETURN NULL;
END $$;
CREATE TRIGGER action_staged AFTER INSERT ON actions
    FOR EACH ROW WHEN (NEW.state = 'staged') EXECUTE FUNCTION action_staged();

CREATE FUNCTION action_decided() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE waiting SET staged = staged - 1 WHERE agent = OLD.agent;
    DELETE FROM claims WHERE action = OLD.seq;
    RETURN NULL;
END $$;
CREATE TRIGGER action_decided AFTER UPDATE OF state ON actions
    FOR EACH ROW WHEN (OLD.state = 'staged' AND NEW.state <> 'staged')
    EXECUTE FUNCTION action_decided();

CREATE TABLE settings (
    seq       BIGINT PRIMARY KEY,
    yaml      TEXT NOT NULL,
    signature TEXT NOT NULL,
    document  TEXT NOT NULL DEFAULT 'settings'
);

-- `text` is the action's words, folded and parted by spaces. The index finds words; their order
-- is checked in the text, since a tsvector keeps only the first 16,383 positions.
CREATE TABLE search (
    rowid BIGINT PRIMARY KEY,
    text  TEXT COLLATE "C" NOT NULL,
    words TSVECTOR NOT NULL GENERATED ALWAYS AS (array_to_tsvector(string_to_array(text, ' '))) STORED
);
CREATE INDEX search_by_word ON search USING gin (words);
CREATE TABLE searchable (
    action      BIGINT PRIMARY KEY,
    changed_seq BIGINT NOT NULL UNIQUE
);

CREATE TABLE recipients (digest TEXT COLLATE "C" PRIMARY KEY);

CREATE TABLE considered (
    seq    BIGINT PRIMARY KEY,
    action BIGINT NOT NULL,
    rules  TEXT NOT NULL
);
CREATE INDEX considered_by_action ON considered (action);

CREATE TABLE calls (
    action      TEXT COLLATE "C" PRIMARY KEY,
    agent       TEXT COLLATE "C" NOT NULL,
    digest      TEXT COLLATE "C" NOT NULL,
    id          TEXT COLLATE "C",
    key         TEXT COLLATE "C",
    is_prompt   BOOLEAN NOT NULL,
    released_at BIGINT,
    prompted    BOOLEAN NOT NULL DEFAULT false,
    -- The order of arrival, which SQLite keeps under this name by itself.
    rowid       BIGINT GENERATED ALWAYS AS IDENTITY
);
CREATE INDEX calls_by_digest ON calls (digest);
CREATE INDEX calls_by_id ON calls (id) WHERE id IS NOT NULL;
CREATE INDEX calls_by_key ON calls (key) WHERE key IS NOT NULL;

CREATE TABLE answers (interrupt TEXT COLLATE "C" PRIMARY KEY);

CREATE TABLE callbacks (
    seq      BIGINT PRIMARY KEY,
    action   TEXT COLLATE "C" NOT NULL UNIQUE,
    agent    TEXT COLLATE "C" NOT NULL,
    attempts BIGINT NOT NULL,
    due_at   BIGINT NOT NULL
);
CREATE INDEX callbacks_by_time ON callbacks (agent, due_at);

CREATE TABLE provenance (
    agent   TEXT COLLATE "C" NOT NULL,
    reader  TEXT COLLATE "C" NOT NULL,
    target  TEXT COLLATE "C" NOT NULL,
    read_at BIGINT NOT NULL,
    full_at BIGINT NOT NULL,
    PRIMARY KEY (agent, reader, target)
);
CREATE INDEX provenance_by_time ON provenance (agent, read_at);

CREATE TABLE flagged_reads (
    agent   TEXT COLLATE "C" NOT NULL,
    session TEXT COLLATE "C" NOT NULL,
    family  TEXT COLLATE "C" NOT NULL,
    digest  TEXT COLLATE "C" NOT NULL,
    source  TEXT NOT NULL,
    excerpt TEXT NOT NULL,
    read_at BIGINT NOT NULL,
    PRIMARY KEY (agent, session, family, digest)
);
CREATE INDEX flagged_reads_by_time ON flagged_reads (agent, read_at);

CREATE TABLE flagged_passages (
    action   BIGINT PRIMARY KEY,
    passages TEXT NOT NULL
);

-- Two of SQLite's functions, so that one statement serves both databases. A list that is bound
-- as JSON there is an array here.
CREATE FUNCTION json_each(list TEXT[]) RETURNS TABLE (value TEXT)
    LANGUAGE sql IMMUTABLE AS 'SELECT * FROM unnest(list)';
CREATE FUNCTION json_each(list BIGINT[]) RETURNS TABLE (value BIGINT)
    LANGUAGE sql IMMUTABLE AS 'SELECT * FROM unnest(list)';
-- With `*` and `?` only, and `[[]` for a bracket.
CREATE FUNCTION glob(pattern TEXT, subject TEXT) RETURNS BOOLEAN LANGUAGE sql IMMUTABLE AS $$
    SELECT subject LIKE translate(
        regexp_replace(replace(pattern, '[[]', '['), '([\\%_])', '\\\1', 'g'), '*?', '%_')
$$;
