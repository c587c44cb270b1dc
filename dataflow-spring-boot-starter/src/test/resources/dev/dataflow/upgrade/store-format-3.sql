CREATE TABLE stock (sku TEXT, quantity INTEGER);
INSERT INTO stock VALUES ('a', 1);
INSERT INTO stock VALUES ('c', 3);
INSERT INTO stock VALUES ('d', 4);
CREATE TABLE dataflow_changelog (ID VARCHAR(255) NOT NULL, AUTHOR VARCHAR(255) NOT NULL, FILENAME VARCHAR(255) NOT NULL, DATEEXECUTED TEXT NOT NULL, ORDEREXECUTED INTEGER NOT NULL, EXECTYPE VARCHAR(10) NOT NULL, MD5SUM VARCHAR(35), DESCRIPTION VARCHAR(255), COMMENTS VARCHAR(255), TAG VARCHAR(255), LIQUIBASE VARCHAR(20), CONTEXTS VARCHAR(255), LABELS VARCHAR(255), DEPLOYMENT_ID VARCHAR(10));
INSERT INTO dataflow_changelog VALUES ('job', 'dataflow', 'dev/dataflow/store/jobs-1.sql', '2027-01-05 09:25:48', 1, 'EXECUTED', '9:5ed22ec5f4b98ed568dfb1ff2c57ecab', 'sql', '', NULL, '4.33.0', NULL, NULL, '9141148028');
INSERT INTO dataflow_changelog VALUES ('job-partial-indexes', 'dataflow', 'dev/dataflow/store/jobs-1.sql', '2027-01-05 09:25:48', 2, 'EXECUTED', '9:548487fbf310aca888788766f36e8410', 'sql', '', NULL, '4.33.0', NULL, NULL, '9141148028');
INSERT INTO dataflow_changelog VALUES ('rejection', 'dataflow', 'dev/dataflow/store/jobs-1.sql', '2027-01-05 09:25:48', 3, 'EXECUTED', '9:3ab5d57b14e0f102368a62f36093dfcf', 'sql', '', NULL, '4.33.0', NULL, NULL, '9141148028');
INSERT INTO dataflow_changelog VALUES ('log', 'dataflow', 'dev/dataflow/store/jobs-1.sql', '2027-01-05 09:25:48', 4, 'EXECUTED', '9:14ec6ab4b49a28cd2f498acb653a0daa', 'sql', '', NULL, '4.33.0', NULL, NULL, '9141148028');
INSERT INTO dataflow_changelog VALUES ('state', 'dataflow', 'dev/dataflow/store/jobs-1.sql', '2027-01-05 09:25:48', 5, 'EXECUTED', '9:b28fd6a8e6d5b6ff8bc5286c2cd6f5fe', 'sql', '', NULL, '4.33.0', NULL, NULL, '9141148028');
INSERT INTO dataflow_changelog VALUES ('schedule', 'dataflow', 'dev/dataflow/store/jobs-1.sql', '2027-01-05 09:25:48', 6, 'EXECUTED', '9:851aa6cc3d106ccf792ac355dc3a7229', 'sql', '', NULL, '4.33.0', NULL, NULL, '9141148028');
INSERT INTO dataflow_changelog VALUES ('worker', 'dataflow', 'dev/dataflow/store/jobs-1.sql', '2027-01-05 09:25:48', 7, 'EXECUTED', '9:b3a40bb63922751ccf699a90246c6a4c', 'sql', '', NULL, '4.33.0', NULL, NULL, '9141148028');
INSERT INTO dataflow_changelog VALUES ('mutex', 'dataflow', 'dev/dataflow/store/jobs-1.sql', '2027-01-05 09:25:48', 8, 'EXECUTED', '9:d9c14e399971e44366cc6b9eb711e2e1', 'sql', '', NULL, '4.33.0', NULL, NULL, '9141148028');
INSERT INTO dataflow_changelog VALUES ('notices', 'dataflow', 'dev/dataflow/store/jobs-2.sql', '2027-01-05 09:25:48', 9, 'EXECUTED', '9:3f2ddc35d33dbd274e42c9ba29983382', 'sql', '', NULL, '4.33.0', NULL, NULL, '9141148028');
INSERT INTO dataflow_changelog VALUES ('remembered', 'dataflow', 'dev/dataflow/store/jobs-2.sql', '2027-01-05 09:25:48', 10, 'EXECUTED', '9:e207df89412c5f77a750c8cd9493c114', 'sql', '', NULL, '4.33.0', NULL, NULL, '9141148028');
INSERT INTO dataflow_changelog VALUES ('zone-assumed', 'dataflow', 'dev/dataflow/store/jobs-2.sql', '2027-01-05 09:25:48', 11, 'EXECUTED', '9:2588845a744d87b4e7ee679b7e1b2c69', 'sql', '', NULL, '4.33.0', NULL, NULL, '9141148028');
INSERT INTO dataflow_changelog VALUES ('waiting', 'dataflow', 'dev/dataflow/store/jobs-2.sql', '2027-01-05 09:25:48', 12, 'EXECUTED', '9:36460dee6e7dd3ee81316bea577cbe87', 'sql', '', NULL, '4.33.0', NULL, NULL, '9141148028');
INSERT INTO dataflow_changelog VALUES ('waiting-partial-index', 'dataflow', 'dev/dataflow/store/jobs-2.sql', '2027-01-05 09:25:48', 13, 'EXECUTED', '9:7d882b132b6c99a5da1a9a9584cd3070', 'sql', '', NULL, '4.33.0', NULL, NULL, '9141148028');
INSERT INTO dataflow_changelog VALUES ('row-counts', 'dataflow', 'dev/dataflow/store/jobs-3.sql', '2027-01-05 09:25:48', 14, 'EXECUTED', '9:06636289873430a2e52e276a5d90b302', 'sql', '', NULL, '4.33.0', NULL, NULL, '9141148028');
INSERT INTO dataflow_changelog VALUES ('outbox', 'dataflow', 'dev/dataflow/shipper/queue/shipper-1.sql', '2027-01-05 09:25:48', 15, 'EXECUTED', '9:41114b745dcf35cc95e93279212b813c', 'sql', '', NULL, '4.33.0', NULL, NULL, '9141148028');
INSERT INTO dataflow_changelog VALUES ('outbox_lane', 'dataflow', 'dev/dataflow/shipper/queue/shipper-1.sql', '2027-01-05 09:25:48', 16, 'EXECUTED', '9:c944c4c6cb6de5a4cc251fbd32bf7f06', 'sql', '', NULL, '4.33.0', NULL, NULL, '9141148028');
INSERT INTO dataflow_changelog VALUES ('outbox_note', 'dataflow', 'dev/dataflow/shipper/queue/shipper-1.sql', '2027-01-05 09:25:48', 17, 'EXECUTED', '9:016f995448cf0ea750b35f411e231f50', 'sql', '', NULL, '4.33.0', NULL, NULL, '9141148028');
CREATE TABLE dataflow_changelog_lock (ID INTEGER NOT NULL, LOCKED BOOLEAN NOT NULL, LOCKGRANTED TEXT, LOCKEDBY VARCHAR(255), CONSTRAINT PK_DATAFLOW_CHANGELOG_LOCK PRIMARY KEY (ID));
INSERT INTO dataflow_changelog_lock VALUES (1, 0, NULL, NULL);
CREATE TABLE dataflow_job (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    type VARCHAR(190) NOT NULL,
    label TEXT NOT NULL,
    options TEXT NOT NULL,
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
    partition_spec TEXT,
    idempotency_key VARCHAR(190),
    inherited TEXT,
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
    checkpoint TEXT,
    progress TEXT,
    error TEXT,
    outputs TEXT,
    preview TEXT
, notices TEXT, rows_inserted BIGINT, rows_updated BIGINT, rows_unchanged BIGINT, rows_removed BIGINT, items_counted BIGINT DEFAULT 0 NOT NULL);
INSERT INTO dataflow_job VALUES (1, 'stock', 'stock', '{"from":"classpath:dev/dataflow/upgrade/stock.csv"}', 'FAILED', 0, 1799141148635, 1799141148635, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 0, 0, 0, 'worker', NULL, 1799141148638, 1799141148833, 1799141178833, 1799141148833, 1799141148842, 4, 0, 3, 0, 1, 'EXACTLY_ONCE', 'RESUME', '{"settled.number:quantity":"UNSHOWN","position":"0:4:37-aee63b85"}', '{"share":null,"parts":[{"kind":"READER","name":"reader","items":5,"rejected":0,"millis":0},{"kind":"STEP","name":"step 1","items":5,"rejected":1,"millis":10},{"kind":"WRITER","name":"table stock","items":3,"rejected":0,"millis":126}]}', '''step 1'' failed at line 6: The catalogue is away.', NULL, NULL, NULL, 3, 0, 0, 0, 3);
INSERT INTO dataflow_job VALUES (2, 'sync', 'Nächtlich', '{"step":10}', 'COMPLETED', 0, 1799141148860, 1799141148860, 0, NULL, 1, NULL, NULL, 'Europe/Zurich', NULL, NULL, NULL, NULL, NULL, NULL, 1, 1, 0, 0, 'worker', NULL, 1799141148875, 1799141148883, 1799141178883, 1799141148883, 1799141148889, 1, 0, 1, 0, 0, 'NEVER_RERUN', 'MANUAL', '{"note.watermark.to":"10","note.watermark.bound":"2027-01-05T09:25:48.877321533Z","note.watermark.read":""}', '{"share":1.0,"parts":[{"kind":"READER","name":"reader","items":1,"rejected":0,"millis":0},{"kind":"WRITER","name":"writer","items":1,"rejected":0,"millis":1}]}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1);
INSERT INTO dataflow_job VALUES (3, 'sync', 'sync', '{"step":1}', 'PENDING', 0, 1799141148902, 1799141148902, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0);
CREATE INDEX dataflow_job_due ON dataflow_job (priority DESC, run_at, id) WHERE status = 'PENDING';
CREATE INDEX dataflow_job_status ON dataflow_job (status, id) WHERE status <> 'COMPLETED';
CREATE INDEX dataflow_job_type ON dataflow_job (type, id);
CREATE INDEX dataflow_job_schedule ON dataflow_job (schedule_id, id) WHERE schedule_id IS NOT NULL;
CREATE INDEX dataflow_job_active ON dataflow_job (schedule_id, ended_at) WHERE schedule_id IS NOT NULL AND ended_at IS NULL;
CREATE INDEX dataflow_job_parent ON dataflow_job (parent_id, id) WHERE parent_id IS NOT NULL;
CREATE INDEX dataflow_job_after ON dataflow_job (after_id) WHERE after_id IS NOT NULL;
CREATE UNIQUE INDEX dataflow_job_slot ON dataflow_job (schedule_id, scheduled_for) WHERE schedule_id IS NOT NULL;
CREATE UNIQUE INDEX dataflow_job_key ON dataflow_job (idempotency_key) WHERE idempotency_key IS NOT NULL;
CREATE TABLE dataflow_rejection (
    job_id BIGINT NOT NULL,
    seq BIGINT NOT NULL,
    item_position BIGINT NOT NULL,
    source_line BIGINT NOT NULL,
    stage TEXT NOT NULL,
    reason TEXT NOT NULL,
    item TEXT NOT NULL,
    route TEXT NOT NULL,
    replayed_by BIGINT,
    replay_position BIGINT,
    corrected TEXT, waits_in VARCHAR(100), row_keys TEXT,
    PRIMARY KEY (job_id, seq)
);
INSERT INTO dataflow_rejection VALUES (1, 1, 2, 3, 'step 1', 'Unknown product', '{"sku":"b","quantity":"2"}', '{"type":"input","step":0,"elements":[],"fromElement":0,"writer":0,"parts":[]}', NULL, NULL, NULL, NULL, NULL);
CREATE INDEX dataflow_rejection_item ON dataflow_rejection (job_id, item_position, seq);
CREATE INDEX dataflow_rejection_replay ON dataflow_rejection (replayed_by, replay_position);
CREATE TABLE dataflow_log (
    job_id BIGINT NOT NULL,
    attempt INTEGER NOT NULL,
    seq BIGINT NOT NULL,
    logged_at BIGINT NOT NULL,
    level VARCHAR(5) NOT NULL,
    message TEXT NOT NULL,
    PRIMARY KEY (job_id, attempt, seq)
);
INSERT INTO dataflow_log VALUES (1, 1, 0, 1799141148842, 'ERROR', '''step 1'' failed at line 6: The catalogue is away.');
INSERT INTO dataflow_log VALUES (2, 1, 0, 1799141148889, 'INFO', 'Completed: 1 read, 1 written, 0 filtered, 0 rejected.');
CREATE TABLE dataflow_state (
    state_key VARCHAR(100) NOT NULL PRIMARY KEY,
    schedule_id BIGINT,
    type VARCHAR(190),
    options TEXT,
    watermark TEXT NOT NULL,
    updated_at BIGINT NOT NULL,
    job_id BIGINT
);
INSERT INTO dataflow_state VALUES ('schedule:1', 1, NULL, NULL, '10', 1799141148888, 2);
CREATE TABLE dataflow_schedule (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    declared_name VARCHAR(255) UNIQUE,
    label TEXT NOT NULL,
    type VARCHAR(190) NOT NULL,
    options TEXT NOT NULL,
    frequency TEXT NOT NULL,
    zone VARCHAR(64) NOT NULL,
    missed VARCHAR(10) NOT NULL,
    enabled BOOLEAN NOT NULL,
    first_run VARCHAR(64) NOT NULL,
    next_run BIGINT NOT NULL,
    last_run BIGINT,
    alerted_slot BIGINT,
    skipped BIGINT DEFAULT 0 NOT NULL
, remembered TEXT, zone_assumed BOOLEAN DEFAULT FALSE NOT NULL);
INSERT INTO dataflow_schedule VALUES (1, NULL, 'Nächtlich', 'sync', '{"step":10}', '30 2 * * *', 'Europe/Zurich', 'ONCE', 1, '2100-01-01T01:00', 4102450200000, NULL, NULL, 0, NULL, 0);
CREATE INDEX dataflow_schedule_due ON dataflow_schedule (enabled, next_run);
CREATE TABLE dataflow_worker (
    name VARCHAR(190) NOT NULL PRIMARY KEY,
    types TEXT NOT NULL,
    concurrency INTEGER NOT NULL,
    started_at BIGINT NOT NULL,
    heartbeat_at BIGINT NOT NULL,
    lease_until BIGINT NOT NULL
);
CREATE TABLE dataflow_mutex (
    name VARCHAR(200) NOT NULL PRIMARY KEY
);
CREATE TABLE dataflow_version (
    part VARCHAR(50) NOT NULL,
    version INTEGER NOT NULL,
    PRIMARY KEY (part, version)
);
INSERT INTO dataflow_version VALUES ('jobs', 1);
INSERT INTO dataflow_version VALUES ('jobs', 2);
INSERT INTO dataflow_version VALUES ('jobs', 3);
INSERT INTO dataflow_version VALUES ('shipper', 1);
CREATE INDEX dataflow_rejection_waiting ON dataflow_rejection (waits_in, job_id, seq) WHERE waits_in IS NOT NULL;
CREATE TABLE dataflow_outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    lane VARCHAR(190) NOT NULL,
    pushed_at BIGINT NOT NULL,
    body_length INTEGER NOT NULL,
    body TEXT NOT NULL
);
INSERT INTO dataflow_outbox VALUES (1, 'search/product', 1799141148915, 20, '["thé",{"stock":12}]');
INSERT INTO dataflow_outbox VALUES (2, 'search/product', 1799141148918, 12, '["mug",null]');
CREATE INDEX dataflow_outbox_order ON dataflow_outbox (lane, id);
CREATE TABLE dataflow_outbox_lane (
    lane VARCHAR(190) NOT NULL PRIMARY KEY,
    version BIGINT NOT NULL,
    state TEXT NOT NULL
);
CREATE TABLE dataflow_outbox_note (
    lane VARCHAR(190) NOT NULL,
    shelf VARCHAR(12) NOT NULL,
    note_key VARCHAR(44) NOT NULL PRIMARY KEY,
    due_at BIGINT NOT NULL,
    body_length INTEGER NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX dataflow_outbox_due ON dataflow_outbox_note (lane, shelf, due_at, note_key);
