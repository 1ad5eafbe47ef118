-- How far the alert webhook has got. It has one row.
CREATE TABLE alerts (
    -- The `seq` of the newest action that an alert has covered.
    covered  INTEGER NOT NULL,
    -- Of the alert that is being sent.
    attempts INTEGER NOT NULL,
    due_at   INTEGER NOT NULL
) STRICT;
INSERT INTO alerts VALUES (0, 0, 0);
