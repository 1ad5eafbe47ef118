-- How far the alert webhook has got. It has one row.
CREATE TABLE alerts (
    -- The `seq` of the newest action that an alert has covered.
    covered  BIGINT NOT NULL,
    -- Of the alert that is being sent.
    attempts BIGINT NOT NULL,
    due_at   BIGINT NOT NULL
);
INSERT INTO alerts VALUES (0, 0, 0);

-- Where this database was made. A copy that was loaded from a dump has other object ids.
CREATE TABLE origin (audit_table BIGINT NOT NULL);
INSERT INTO origin VALUES ('audit'::regclass::oid::bigint);
