#!/bin/sh
# Run once by the postgres image: a service's database and owner, and the connector's role.
set -eu
psql -v ON_ERROR_STOP=1 -v name="$SERVICE_DATABASE" -v password="$POSTGRES_PASSWORD" -U postgres <<'SQL'
create role waybill_cdc login replication password :'password';
create role :"name" login replication password :'password';
create database :"name" owner :"name";
\connect :name
create schema waybill authorization :"name";
grant usage on schema waybill to waybill_cdc;
SQL
