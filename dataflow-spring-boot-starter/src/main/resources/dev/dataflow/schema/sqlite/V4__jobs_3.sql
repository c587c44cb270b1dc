-- Dataflow: jobs, version 3

ALTER TABLE dataflow_job ADD COLUMN rows_inserted BIGINT;
ALTER TABLE dataflow_job ADD COLUMN rows_updated BIGINT;
ALTER TABLE dataflow_job ADD COLUMN rows_unchanged BIGINT;
ALTER TABLE dataflow_job ADD COLUMN rows_removed BIGINT;
ALTER TABLE dataflow_job ADD COLUMN items_counted BIGINT DEFAULT 0 NOT NULL;

CREATE TABLE IF NOT EXISTS dataflow_version (
    part VARCHAR(50) NOT NULL,
    version INTEGER NOT NULL,
    PRIMARY KEY (part, version)
);

INSERT INTO dataflow_version (part, version) VALUES ('jobs', 3);
