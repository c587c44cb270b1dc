--liquibase formatted sql

--changeset shop:product
CREATE TABLE product (sku VARCHAR(20) PRIMARY KEY, unit_price INTEGER);
