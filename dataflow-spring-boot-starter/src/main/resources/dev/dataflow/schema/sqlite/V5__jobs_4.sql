-- Dataflow: jobs, version 4

ALTER TABLE dataflow_job ADD COLUMN held_at BIGINT;
ALTER TABLE dataflow_job ADD COLUMN undo_of BIGINT;
ALTER TABLE dataflow_job ADD COLUMN history_millis BIGINT;

CREATE INDEX IF NOT EXISTS dataflow_job_held ON dataflow_job (held_at) WHERE held_at IS NOT NULL;


CREATE TABLE IF NOT EXISTS dataflow_version (
    part VARCHAR(50) NOT NULL,
    version INTEGER NOT NULL,
    PRIMARY KEY (part, version)
);

INSERT INTO dataflow_version (part, version) VALUES ('jobs', 4);
