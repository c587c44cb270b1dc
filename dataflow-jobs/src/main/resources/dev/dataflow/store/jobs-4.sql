--liquibase formatted sql

-- A held job has the status FAILED, which workers of earlier versions can read, and held_at equal to ended_at.
-- history_millis is null unless the job has begun a change set, and then says how long that keeps old values.

--changeset dataflow:change-sets
ALTER TABLE ${tables}job ADD COLUMN held_at BIGINT;
ALTER TABLE ${tables}job ADD COLUMN undo_of BIGINT;
ALTER TABLE ${tables}job ADD COLUMN history_millis BIGINT;

--changeset dataflow:held-partial-index dbms:postgresql,sqlite
CREATE INDEX IF NOT EXISTS ${prefix}job_held ON ${tables}job (held_at) WHERE held_at IS NOT NULL;

--changeset dataflow:held-index dbms:mariadb,mysql,h2
CREATE INDEX ${ifNew} ${prefix}job_held ON ${tables}job (held_at);
