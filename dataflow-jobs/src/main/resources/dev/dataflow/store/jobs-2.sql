--liquibase formatted sql

--changeset dataflow:notices
ALTER TABLE ${tables}job ADD COLUMN notices ${text};

--changeset dataflow:remembered
ALTER TABLE ${tables}schedule ADD COLUMN remembered ${text};

--changeset dataflow:zone-assumed
ALTER TABLE ${tables}schedule ADD COLUMN zone_assumed BOOLEAN DEFAULT FALSE NOT NULL;

--changeset dataflow:waiting
ALTER TABLE ${tables}rejection ADD COLUMN waits_in VARCHAR(100);
ALTER TABLE ${tables}rejection ADD COLUMN row_keys ${text};

--changeset dataflow:waiting-partial-index dbms:postgresql,sqlite
CREATE INDEX IF NOT EXISTS ${prefix}rejection_waiting ON ${tables}rejection (waits_in, job_id, seq) WHERE waits_in IS NOT NULL;

--changeset dataflow:waiting-index dbms:mariadb,mysql,h2
CREATE INDEX ${ifNew} ${prefix}rejection_waiting ON ${tables}rejection (waits_in, job_id, seq);
