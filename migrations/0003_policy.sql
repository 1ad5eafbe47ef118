-- The ruling: at staging, or at apply if it refused then.
ALTER TABLE actions ADD COLUMN effect TEXT;
ALTER TABLE actions ADD COLUMN rule TEXT;
ALTER TABLE actions ADD COLUMN cause TEXT;
ALTER TABLE actions ADD COLUMN because TEXT;
-- An order's total, as a decimal string.
ALTER TABLE actions ADD COLUMN amount TEXT;
ALTER TABLE actions ADD COLUMN currency TEXT;
CREATE INDEX actions_by_mark ON actions (agent, marked_at) WHERE marked_at IS NOT NULL;
CREATE INDEX orders_by_mark ON actions (currency, marked_at) WHERE amount IS NOT NULL;

-- The rules considered and the values that each read, as JSON. It is purged with the payload.
CREATE TABLE considered (
    seq    INTEGER PRIMARY KEY,
    action INTEGER NOT NULL,
    rules  TEXT NOT NULL
) STRICT;
CREATE INDEX considered_by_action ON considered (action);

-- The desktop's policy is signed and kept as its settings are.
ALTER TABLE settings ADD COLUMN document TEXT NOT NULL DEFAULT 'settings';

-- For the overview, and to count rules and kinds without reading rows.
CREATE INDEX actions_by_time ON actions (created_at, kind, rule, purged);
CREATE INDEX actions_by_revision ON actions (replaces) WHERE replaces IS NOT NULL;
