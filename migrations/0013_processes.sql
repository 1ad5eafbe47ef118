-- Both stay empty here: only PostgreSQL is shared between processes.
ALTER TABLE actions ADD COLUMN process TEXT;
ALTER TABLE actions ADD COLUMN site TEXT;
