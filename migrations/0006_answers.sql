-- The interrupts that a connector has answered, or may have. A row is written before the answer
-- is sent, so that none is answered twice.
CREATE TABLE answers (
    interrupt TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;
