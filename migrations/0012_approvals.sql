-- What a rule asks of the team and who has approved so far, as JSON. The marks are in the audit log.
ALTER TABLE actions ADD COLUMN approvals TEXT;
