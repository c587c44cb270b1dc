--liquibase formatted sql

--changeset test:note
CREATE TABLE IF NOT EXISTS ${tables}note (id ${generatedKey}, body ${text})${tableOptions};
