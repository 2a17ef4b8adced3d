-- The application: publishing, consuming, the relay and the console.
grant usage on schema waybill to :application;
grant select, insert, update, delete on all tables in schema waybill to :application;
-- Optional, in the CDC modes: lets the relay repair the slot. Needed in embedded mode, unless waybill.embedded.username is set.
alter role :application replication;

-- The connector. It reads the WAL, and may touch no table.
grant usage on schema waybill to :connector;
alter role :connector replication;
