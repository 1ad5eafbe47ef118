-- The process that is applying it, or that left it `unknown` in a workspace not looked at since.
ALTER TABLE actions ADD COLUMN process TEXT COLLATE "C";
CREATE INDEX actions_by_process ON actions (process) WHERE process IS NOT NULL;
-- The workspaces that it was previewed in, as JSON.
ALTER TABLE actions ADD COLUMN site TEXT COLLATE "C";

-- One for each process, under its own name, and one named `lead`.
CREATE TABLE leases (
    name       TEXT COLLATE "C" PRIMARY KEY,
    process    TEXT COLLATE "C" NOT NULL,
    expires_at TIMESTAMPTZ NOT NULL,
    -- The actions whose hooks wait at this process.
    calls      TEXT[] COLLATE "C" NOT NULL
);
