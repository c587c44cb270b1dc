--liquibase formatted sql

-- A lane is one subscriber's queue of one model. Times are milliseconds since 1970-01-01T00:00:00Z.

--changeset dataflow:outbox
CREATE TABLE IF NOT EXISTS ${tables}outbox (
    id ${generatedKey},
    lane VARCHAR(190) NOT NULL,
    pushed_at BIGINT NOT NULL,
    body_length INTEGER NOT NULL,
    body ${text} NOT NULL
)${tableOptions};
CREATE INDEX ${ifNew} ${prefix}outbox_order ON ${tables}outbox (lane, id);

--changeset dataflow:outbox_lane
CREATE TABLE IF NOT EXISTS ${tables}outbox_lane (
    lane VARCHAR(190) NOT NULL PRIMARY KEY,
    version BIGINT NOT NULL,
    state ${text} NOT NULL
)${tableOptions};

--changeset dataflow:outbox_note
CREATE TABLE IF NOT EXISTS ${tables}outbox_note (
    lane VARCHAR(190) NOT NULL,
    shelf VARCHAR(12) NOT NULL,
    note_key VARCHAR(44) NOT NULL PRIMARY KEY,
    due_at BIGINT NOT NULL,
    body_length INTEGER NOT NULL,
    body ${text} NOT NULL
)${tableOptions};
CREATE INDEX ${ifNew} ${prefix}outbox_due ON ${tables}outbox_note (lane, shelf, due_at, note_key);
