-- The administrator's commands write here beside a running gate.
CREATE TABLE invitations (
    digest     TEXT NOT NULL PRIMARY KEY, -- of the secret
    operator   TEXT COLLATE "C" NOT NULL,
    expires_at BIGINT NOT NULL
);

CREATE TABLE operators (
    name        TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    signing_key TEXT NOT NULL UNIQUE,
    reading_key TEXT,
    invitation  TEXT NOT NULL,
    -- Only a gate can write the audit log, so the row stays until one has logged this.
    revoked_at  BIGINT
);
