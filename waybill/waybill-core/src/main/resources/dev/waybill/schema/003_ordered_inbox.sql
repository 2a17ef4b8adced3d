-- The consumers that use this database, with the settings that operators' tools need to judge them.
create table waybill.consumer (
    name              text collate "C" primary key,
    topics            text[] not null,
    retention_seconds bigint not null,
    max_parked        integer not null,
    gap_seconds       bigint not null
);

-- How far a consumer has come in each aggregate. The row's lock guards the aggregate's parked events too.
-- Records without a sequence have the source '', their topic as the type and their key as the ID.
create table waybill.inbox_sequence (
    consumer       text collate "C",
    source         text collate "C",
    aggregate_type text collate "C",
    aggregate_id   text collate "C",
    -- Below first_sequence, the consumer may never have seen an event: it joined late, or a gap was skipped.
    first_sequence bigint not null default 1,
    last_sequence  bigint not null default 0,
    last_time      timestamptz,
    primary key (aggregate_id, aggregate_type, source, consumer)
) with (fillfactor = 80);
create index inbox_sequence_unsequenced on waybill.inbox_sequence (consumer) where source = '';

-- Events that a consumer has taken from Kafka and not applied.
create table waybill.parked (
    id              bigint generated always as identity primary key,
    consumer        text collate "C" not null,
    event_id        uuid not null,
    source          text collate "C" not null,
    aggregate_type  text collate "C" not null,
    aggregate_id    text collate "C" not null,
    -- 0 where the record has none.
    sequence        bigint not null,
    event_type      text,
    payload_version integer not null,
    reason          text not null constraint parked_reason_is_known
                        check (reason in ('waiting', 'failed', 'unreadable', 'too_new', 'conflict')),
    attempts        integer not null,
    error           text,
    parked_at       timestamptz not null default now(),
    -- Null while it waits for another event or for an operator.
    retry_at        timestamptz,
    topic           text not null,
    partition       integer not null,
    kafka_offset    bigint not null,
    key             bytea,
    payload         bytea,
    -- A JSON array of [name, value] pairs, both in Base64.
    headers         text not null,
    constraint parked_once unique (event_id, consumer)
);
create index parked_in_order on waybill.parked (consumer, aggregate_id, aggregate_type, source, sequence, id);
create index parked_obstacles on waybill.parked (consumer, aggregate_id, aggregate_type, source, sequence, id)
    where reason <> 'waiting' or sequence = 0;
create index parked_due on waybill.parked (consumer, retry_at) where retry_at is not null;

-- Tells the events that wait behind a failure from those that came early.
create view waybill.parked_event as
select p.*,
       case when p.reason <> 'waiting' then p.reason
            when p.sequence = 0 or exists (
                select from waybill.parked o
                where (o.consumer, o.aggregate_id, o.aggregate_type, o.source)
                    = (p.consumer, p.aggregate_id, p.aggregate_type, p.source) and o.reason <> 'waiting') then 'behind'
            else 'early' end as state
from waybill.parked p;
