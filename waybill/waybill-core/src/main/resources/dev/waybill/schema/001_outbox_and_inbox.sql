-- One row. Every writer in this database takes its source name from here.
create table waybill.config (
    singleton boolean primary key default true constraint config_has_one_row check (singleton),
    source    text constraint config_source_is_valid check (source ~ '^[A-Za-z0-9._-]+$' and length(source) <= 100)
);
insert into waybill.config default values;

-- Until an application names the source, the database's name stands in.
create view waybill.source as
select coalesce(source, regexp_replace(current_database(), '[^A-Za-z0-9._-]', '-', 'g')) as name from waybill.config;

-- Aggregate types that go to another topic than outbox.event.<aggregate type>.
create table waybill.route (
    aggregate_type text primary key,
    topic          text not null,
    declared_by    text not null
);

-- The last sequence number of each aggregate. The row's lock also puts the aggregate's writers in line.
create table waybill.aggregate (
    source         text collate "C",
    aggregate_type text collate "C",
    aggregate_id   text collate "C",
    last_sequence  bigint not null,
    primary key (aggregate_id, aggregate_type, source)
);

-- The bytes of all names and values; null unless these are at most 64 text headers with names that Waybill leaves free.
create function waybill.header_bytes(headers jsonb) returns bigint
language plpgsql immutable strict as $$
begin
    if jsonb_typeof(headers) <> 'object' then
        return null;
    end if;
    return (select case when count(*) <= 64
                         and count(*) filter (where jsonb_typeof(value) <> 'string'
                                                 or length(key) not between 1 and 255
                                                 or lower(key collate "C") ~ '^(id$|content-type$|ce_)') = 0
                        then coalesce(sum(octet_length(convert_to(key || (value #>> '{}'), 'UTF8'))), 0) end
            from jsonb_each(headers));
end $$;

-- The checks refuse what Kafka would refuse, because a row that has reached the WAL cannot be taken back.
-- The other limits are left to publish: PostgreSQL prepares each check anew for every statement, which slows each write.
create table waybill.outbox (
    position        bigint generated always as identity (cache 1) primary key,
    tx              xid8 not null default pg_current_xact_id(),
    created_at      timestamptz not null default clock_timestamp(),
    sequence        bigint not null,
    id              uuid not null constraint outbox_id_is_unique unique,
    payload_version integer not null,
    source          text collate "C" not null,
    aggregate_type  text collate "C" not null,
    aggregate_id    text collate "C" not null,
    event_type      text not null,
    topic           text collate "C" not null,
    content_type    text not null,
    headers         jsonb,
    payload         bytea not null,
    constraint outbox_topic_is_valid check (topic ~ '^[A-Za-z0-9._-]+$' and length(topic) <= 249),
    constraint outbox_event_fits_a_kafka_record
        check ((octet_length(payload) + octet_length(aggregate_id)
                + case when headers is null then 0 else waybill.header_bytes(headers) end <= 1000000) is true)
);
create index outbox_by_tx on waybill.outbox (tx, position);
create index outbox_by_aggregate on waybill.outbox (aggregate_id, sequence);

create function waybill.refuse_update() returns trigger language plpgsql as $$
begin
    raise exception 'waybill.outbox is append-only' using hint = 'Publish a new event instead.';
end $$;
create trigger outbox_is_append_only before update on waybill.outbox execute function waybill.refuse_update();

-- Locks the counters in sorted order, so that writers of the same aggregates cannot deadlock here.
-- The last sort waits for every lock; positions and times are drawn after it, and so follow the sequence.
create function waybill.append(
    ids uuid[], aggregate_types text[], aggregate_ids text[], event_types text[],
    payload_versions integer[], content_types text[], header_sets jsonb[], payloads bytea[]) returns void
language plpgsql set plan_cache_mode = force_generic_plan as $$
begin
    with event as (
        select e.n, e.aggregate_type collate "C" as aggregate_type, e.aggregate_id collate "C" as aggregate_id
        from unnest(aggregate_types, aggregate_ids) with ordinality as e (aggregate_type, aggregate_id, n)
    ), counted as (
        insert into waybill.aggregate as a (source, aggregate_type, aggregate_id, last_sequence)
        select (select name from waybill.source), e.aggregate_type, e.aggregate_id, count(*)
        from event e
        group by e.aggregate_type, e.aggregate_id
        order by e.aggregate_type, e.aggregate_id
        on conflict (aggregate_id, aggregate_type, source)
            do update set last_sequence = a.last_sequence + excluded.last_sequence
        returning a.*
    ), numbered as (
        select e.n, c.source, c.aggregate_type, c.aggregate_id,
               c.last_sequence + 1
                   - row_number() over (partition by e.aggregate_type, e.aggregate_id order by e.n desc) as sequence
        from event e join counted c using (aggregate_type, aggregate_id)
    )
    insert into waybill.outbox (id, source, aggregate_type, aggregate_id, sequence, event_type, payload_version,
                                content_type, headers, payload, topic)
    select e.id, k.source, k.aggregate_type, k.aggregate_id, k.sequence, e.event_type, e.payload_version,
           e.content_type, e.headers, e.payload,
           coalesce((select r.topic from waybill.route r where r.aggregate_type = k.aggregate_type),
                    'outbox.event.' || k.aggregate_type)
    from numbered k
    join unnest(ids, event_types, payload_versions, content_types, header_sets, payloads)
        with ordinality as e (id, event_type, payload_version, content_type, headers, payload, n) using (n)
    order by n;
end $$;

-- The same for the usual case of one event, without the sorts.
create function waybill.append(
    event_id uuid, of_type text, of_id text, event_type text,
    payload_version integer, content_type text, headers jsonb, payload bytea) returns void
language plpgsql as $$
begin
    with counted as (
        insert into waybill.aggregate as a (source, aggregate_type, aggregate_id, last_sequence)
        values ((select name from waybill.source), of_type, of_id, 1)
        on conflict (aggregate_id, aggregate_type, source) do update set last_sequence = a.last_sequence + 1
        returning a.source, a.last_sequence
    )
    insert into waybill.outbox (id, source, aggregate_type, aggregate_id, sequence, event_type, payload_version,
                                content_type, headers, payload, topic)
    select event_id, c.source, of_type, of_id, c.last_sequence, event_type, payload_version,
           content_type, headers, payload,
           coalesce((select r.topic from waybill.route r where r.aggregate_type = of_type), 'outbox.event.' || of_type)
    from counted c;
end $$;

-- For writers in other languages. Returns the event's ID, a UUID of version 7.
create function waybill.publish(
    aggregate_type text, aggregate_id text, event_type text, payload bytea,
    headers jsonb default null, payload_version integer default 1,
    content_type text default 'application/octet-stream') returns uuid
language plpgsql as $$
declare
    header_bytes bigint := case when headers is null then 0 else waybill.header_bytes(headers) end;
    bytes bigint := octet_length(payload) + octet_length(aggregate_id) + header_bytes;
    problem text := case
        when (aggregate_type ~ '^[A-Za-z0-9._-]+$' and length(aggregate_type) <= 236) is not true
            then 'aggregate_type names a Kafka topic, so it must be 1 to 236 of A-Z, a-z, 0-9, ".", "_" and "-"'
        when (length(aggregate_id) between 1 and 255) is not true then 'aggregate_id must have 1 to 255 characters'
        when (length(event_type) between 1 and 255) is not true then 'event_type must have 1 to 255 characters'
        when (length(content_type) between 1 and 255) is not true then 'content_type must have 1 to 255 characters'
        when (payload_version > 0) is not true then 'payload_version must be 1 or more'
        when payload is null then 'payload must not be null'
        when header_bytes is null
            then 'headers must be a JSON object of at most 64 strings, with names of 1 to 255 characters and none named "id", "content-type" or "ce_..."'
        when bytes > 1000000
            then format('payload, aggregate_id and headers have %s bytes together; the limit is 1000000', bytes)
        end;
    random text := gen_random_uuid();
    id uuid := lpad(to_hex((extract(epoch from clock_timestamp()) * 1000)::bigint), 12, '0') || '7' || substr(random, 16);
begin
    if problem is not null then
        raise exception 'waybill.publish: %', problem using errcode = 'invalid_parameter_value';
    end if;
    perform waybill.append(id, aggregate_type, aggregate_id, event_type, payload_version, content_type, headers, payload);
    return id;
end $$;

create function waybill.publish(
    aggregate_type text, aggregate_id text, event_type text, payload text,
    headers jsonb default null, payload_version integer default 1,
    content_type text default 'application/json') returns uuid
language sql as $$
    select waybill.publish(aggregate_type, aggregate_id, event_type, convert_to(payload, 'UTF8'),
                           headers, payload_version, content_type)
$$;

-- UTF-8 as it is, and other bytes in hex.
create function waybill.as_text(bytes bytea) returns text language plpgsql stable strict as $$
begin
    return convert_from(bytes, 'UTF8');
exception when character_not_in_repertoire or untranslatable_character then
    return '\x' || encode(bytes, 'hex');
end $$;

create view waybill.outbox_text as
select position, id, created_at, source, aggregate_type, aggregate_id, sequence, event_type, payload_version, topic,
       content_type, headers, waybill.as_text(payload) as payload
from waybill.outbox;

-- The connector calls beat() every second. That gives it something to confirm while the outbox is quiet,
-- so its slot keeps advancing. It runs with its owner's rights: the connector's role needs none on any table.
create table waybill.heartbeat (
    id uuid primary key default gen_random_uuid(),
    at timestamptz not null default clock_timestamp()
);
create function waybill.beat() returns void
language sql security definer set search_path = pg_catalog, pg_temp as $$
    -- A beat that waited for a synchronous standby would stall the connector's stream.
    select set_config('synchronous_commit', 'off', true);
    delete from waybill.heartbeat;
    insert into waybill.heartbeat default values;
$$;

-- The publication must be older than any slot that reads it, so it is created here, once.
do $$
begin
    if not exists (select from pg_publication where pubname = 'waybill') then
        create publication waybill for table waybill.outbox, waybill.heartbeat with (publish = 'insert');
    end if;
exception when insufficient_privilege then
    raise warning 'No right to create the publication "waybill". Polling works without it; CDC needs it.';
end $$;

create table waybill.inbox (
    consumer    text collate "C",
    event_id    uuid,
    received_at timestamptz not null default now(),
    primary key (consumer, event_id)
);
create index inbox_by_age on waybill.inbox (consumer, received_at);
