--liquibase formatted sql

-- items_counted is how many of the written items the four counts of rows cover. Workers of earlier versions write items
-- without counting rows, so the counts hold only while it equals items_written.

--changeset dataflow:row-counts
ALTER TABLE ${tables}job ADD COLUMN rows_inserted BIGINT;
ALTER TABLE ${tables}job ADD COLUMN rows_updated BIGINT;
ALTER TABLE ${tables}job ADD COLUMN rows_unchanged BIGINT;
ALTER TABLE ${tables}job ADD COLUMN rows_removed BIGINT;
ALTER TABLE ${tables}job ADD COLUMN items_counted BIGINT DEFAULT 0 NOT NULL;
