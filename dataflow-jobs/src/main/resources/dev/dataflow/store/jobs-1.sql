--liquibase formatted sql

-- Times are milliseconds since 1970-01-01T00:00:00Z, by the database's clock.
-- Each statement can run twice, because not every database can roll back a change of schema.

--changeset dataflow:job
CREATE TABLE IF NOT EXISTS ${tables}job (
    id ${generatedKey},
    type VARCHAR(190) NOT NULL,
    label ${text} NOT NULL,
    options ${text} NOT NULL,
    status VARCHAR(10) NOT NULL,
    priority INTEGER NOT NULL,
    created_at BIGINT NOT NULL,
    run_at BIGINT NOT NULL,
    dry_run BOOLEAN NOT NULL,
    read_limit BIGINT,
    schedule_id BIGINT,
    scheduled_for BIGINT,
    previous_slot BIGINT,
    zone VARCHAR(64),
    after_id BIGINT,
    replay_of BIGINT,
    parent_id BIGINT,
    partition_spec ${text},
    idempotency_key VARCHAR(190),
    inherited ${text},
    attempt INTEGER DEFAULT 0 NOT NULL,
    stalls INTEGER DEFAULT 0 NOT NULL,
    retries INTEGER DEFAULT 0 NOT NULL,
    cancel_requested BOOLEAN DEFAULT FALSE NOT NULL,
    worker VARCHAR(190),
    mutex VARCHAR(200),
    started_at BIGINT,
    heartbeat_at BIGINT,
    lease_until BIGINT,
    progress_at BIGINT,
    ended_at BIGINT,
    items_read BIGINT DEFAULT 0 NOT NULL,
    items_added BIGINT DEFAULT 0 NOT NULL,
    items_written BIGINT DEFAULT 0 NOT NULL,
    items_filtered BIGINT DEFAULT 0 NOT NULL,
    items_rejected BIGINT DEFAULT 0 NOT NULL,
    guarantee VARCHAR(20),
    recovery VARCHAR(10),
    checkpoint ${text},
    progress ${text},
    error ${text},
    outputs ${text},
    preview ${text}
)${tableOptions};

--changeset dataflow:job-partial-indexes dbms:postgresql,sqlite
CREATE INDEX IF NOT EXISTS ${prefix}job_due ON ${tables}job (priority DESC, run_at, id) WHERE status = 'PENDING';
CREATE INDEX IF NOT EXISTS ${prefix}job_status ON ${tables}job (status, id) WHERE status <> 'COMPLETED';
CREATE INDEX IF NOT EXISTS ${prefix}job_type ON ${tables}job (type, id);
CREATE INDEX IF NOT EXISTS ${prefix}job_schedule ON ${tables}job (schedule_id, id) WHERE schedule_id IS NOT NULL;
CREATE INDEX IF NOT EXISTS ${prefix}job_active ON ${tables}job (schedule_id, ended_at) WHERE schedule_id IS NOT NULL AND ended_at IS NULL;
CREATE INDEX IF NOT EXISTS ${prefix}job_parent ON ${tables}job (parent_id, id) WHERE parent_id IS NOT NULL;
CREATE INDEX IF NOT EXISTS ${prefix}job_after ON ${tables}job (after_id) WHERE after_id IS NOT NULL;
CREATE UNIQUE INDEX IF NOT EXISTS ${prefix}job_slot ON ${tables}job (schedule_id, scheduled_for) WHERE schedule_id IS NOT NULL;
CREATE UNIQUE INDEX IF NOT EXISTS ${prefix}job_key ON ${tables}job (idempotency_key) WHERE idempotency_key IS NOT NULL;

--changeset dataflow:job-indexes dbms:mariadb,mysql,h2
CREATE INDEX ${ifNew} ${prefix}job_due ON ${tables}job (status, priority DESC, run_at, id);
CREATE INDEX ${ifNew} ${prefix}job_status ON ${tables}job (status, id, type, parent_id);
CREATE INDEX ${ifNew} ${prefix}job_type ON ${tables}job (type, id);
CREATE INDEX ${ifNew} ${prefix}job_schedule ON ${tables}job (schedule_id, id, status, type, parent_id);
CREATE INDEX ${ifNew} ${prefix}job_active ON ${tables}job (schedule_id, ended_at);
CREATE INDEX ${ifNew} ${prefix}job_parent ON ${tables}job (parent_id, id);
CREATE INDEX ${ifNew} ${prefix}job_after ON ${tables}job (after_id);
CREATE UNIQUE INDEX ${ifNew} ${prefix}job_slot ON ${tables}job (schedule_id, scheduled_for);
CREATE UNIQUE INDEX ${ifNew} ${prefix}job_key ON ${tables}job (idempotency_key);

--changeset dataflow:rejection
CREATE TABLE IF NOT EXISTS ${tables}rejection (
    job_id BIGINT NOT NULL,
    seq BIGINT NOT NULL,
    item_position BIGINT NOT NULL,
    source_line BIGINT NOT NULL,
    stage ${text} NOT NULL,
    reason ${text} NOT NULL,
    item ${text} NOT NULL,
    route ${text} NOT NULL,
    replayed_by BIGINT,
    replay_position BIGINT,
    corrected ${text},
    PRIMARY KEY (job_id, seq)
)${tableOptions};
CREATE INDEX ${ifNew} ${prefix}rejection_item ON ${tables}rejection (job_id, item_position, seq);
CREATE INDEX ${ifNew} ${prefix}rejection_replay ON ${tables}rejection (replayed_by, replay_position);

--changeset dataflow:log
CREATE TABLE IF NOT EXISTS ${tables}log (
    job_id BIGINT NOT NULL,
    attempt INTEGER NOT NULL,
    seq BIGINT NOT NULL,
    logged_at BIGINT NOT NULL,
    level VARCHAR(5) NOT NULL,
    message ${text} NOT NULL,
    PRIMARY KEY (job_id, attempt, seq)
)${tableOptions};

--changeset dataflow:state
CREATE TABLE IF NOT EXISTS ${tables}state (
    state_key VARCHAR(100) NOT NULL PRIMARY KEY,
    schedule_id BIGINT,
    type VARCHAR(190),
    options ${text},
    watermark ${text} NOT NULL,
    updated_at BIGINT NOT NULL,
    job_id BIGINT
)${tableOptions};

--changeset dataflow:schedule
CREATE TABLE IF NOT EXISTS ${tables}schedule (
    id ${generatedKey},
    declared_name VARCHAR(255) UNIQUE,
    label ${text} NOT NULL,
    type VARCHAR(190) NOT NULL,
    options ${text} NOT NULL,
    frequency ${text} NOT NULL,
    zone VARCHAR(64) NOT NULL,
    missed VARCHAR(10) NOT NULL,
    enabled BOOLEAN NOT NULL,
    first_run VARCHAR(64) NOT NULL,
    next_run BIGINT NOT NULL,
    last_run BIGINT,
    alerted_slot BIGINT,
    skipped BIGINT DEFAULT 0 NOT NULL
)${tableOptions};
CREATE INDEX ${ifNew} ${prefix}schedule_due ON ${tables}schedule (enabled, next_run);

--changeset dataflow:worker
CREATE TABLE IF NOT EXISTS ${tables}worker (
    name VARCHAR(190) NOT NULL PRIMARY KEY,
    types ${text} NOT NULL,
    concurrency INTEGER NOT NULL,
    started_at BIGINT NOT NULL,
    heartbeat_at BIGINT NOT NULL,
    lease_until BIGINT NOT NULL
)${tableOptions};

--changeset dataflow:mutex
CREATE TABLE IF NOT EXISTS ${tables}mutex (
    name VARCHAR(200) NOT NULL PRIMARY KEY
)${tableOptions};
