-- Who runs the relay, and what it last reported.
create table waybill.relay (
    singleton         boolean primary key default true constraint relay_has_one_row check (singleton),
    owner             uuid,
    owner_name        text,
    owner_role        text,
    lease_until       timestamptz not null default '-infinity',
    mode              text,
    polling           boolean not null default true,
    fault             text,
    detail            text,
    remedy            text,
    probe_millis      bigint,
    slot              text,
    connector         text,
    retention_seconds bigint,
    -- Set before we stop the connector, so that no instance takes that stop for an operator's.
    stopped_connector boolean not null default false,
    recovery_wanted   boolean not null default false
);
insert into waybill.relay default values;

create function waybill.system_id() returns bigint language sql stable as $$
    select system_identifier from pg_control_system()
$$;

-- What has been sent. docs/architecture.md explains it.
create table waybill.checkpoint (
    singleton          boolean primary key default true constraint checkpoint_has_one_row check (singleton),
    -- Changes with every move of the checkpoint or of a hold. Writers name the token that they worked from.
    token              uuid not null default gen_random_uuid(),
    snapshot           pg_snapshot not null default '1:1:',
    high_position      bigint not null default 0,
    -- The next snapshot, the highest position visible in it, and how far polling has come with it.
    candidate          pg_snapshot,
    candidate_position bigint,
    sent_through       bigint not null default 0,
    -- The cluster whose transaction IDs these are. Rows up to the boundary were restored from another.
    system_id          bigint not null default waybill.system_id(),
    boundary           bigint not null default 0,
    -- The CDC stream that may move the checkpoint once polling has taken its xmin past the barrier.
    stream             text,
    barrier            xid8
);
insert into waybill.checkpoint default values;

-- An aggregate whose events wait from next_sequence on. With a last_error, Kafka has refused that event.
-- With a topic_error, its topic is missing or closed to us. With neither, it is about to be sent.
create table waybill.hold (
    source         text collate "C",
    aggregate_type text collate "C",
    aggregate_id   text collate "C",
    next_sequence  bigint not null,
    attempts       integer not null default 0,
    last_error     text,
    topic_error    text,
    failed_at      timestamptz,
    retry_at       timestamptz not null default now(),
    retry_wanted   boolean not null default false,
    primary key (aggregate_id, aggregate_type, source)
);

-- What an operator wants sent in place of an event: a corrected payload or, where that is null, the discard marker.
create table waybill.amendment (
    event_id uuid primary key,
    payload  bytea
);

create table waybill.audit_log (
    id      bigint generated always as identity primary key,
    at      timestamptz not null default clock_timestamp(),
    actor   text not null,
    action  text not null,
    subject text not null,
    detail  text not null
);

create table waybill.outbox_archive (like waybill.outbox, primary key (position));

-- Whether the checkpoint has passed an event. The positions keep this true of rows that another cluster wrote.
create function waybill.passed(c waybill.checkpoint, tx xid8, pos bigint) returns boolean
language sql immutable as $$
    select pos <= c.boundary
        or (pos <= c.high_position and pg_visible_in_snapshot(tx, c.snapshot))
        or (pos <= c.sent_through and pg_visible_in_snapshot(tx, c.candidate))
$$;

create view waybill.event as
select o.*,
       case when h.next_sequence = o.sequence and h.last_error is not null then 'failed'
            when h.last_error is not null then 'held'
            when h.next_sequence is null and waybill.passed(c, o.tx, o.position) then 'delivered'
            else 'pending' end as state
from waybill.outbox o
cross join (select c from waybill.checkpoint c limit 1) as checkpoint
left join waybill.hold h on h.aggregate_id = o.aggregate_id and h.aggregate_type = o.aggregate_type
                        and h.source = o.source and h.next_sequence <= o.sequence;

-- The positions between which lie the events that are visible in the later snapshot alone. Left to itself, the
-- planner would find them by walking every retained row.
create function waybill.bounds(earlier pg_snapshot, later pg_snapshot, boundary bigint, out low bigint, out high bigint)
language plpgsql stable set enable_seqscan = off set jit = off set plan_cache_mode = force_generic_plan as $$
begin
    select min(position) filter (where position > boundary), max(position) filter (where position > boundary)
    into low, high
    from (select tx, position from waybill.outbox
          where tx >= pg_snapshot_xmax(earlier) and tx < pg_snapshot_xmax(later)
          union all
          select tx, position from waybill.outbox
          where tx = any (array(select pg_snapshot_xip(earlier)))) as newer
    where pg_visible_in_snapshot(tx, later);
end $$;

-- The first events that the checkpoint has not passed, at a cost that does not grow with the table or the backlog.
create function waybill.unpassed(most bigint) returns setof bigint
language plpgsql stable set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    c waybill.checkpoint;
    edge pg_snapshot;
begin
    select * into c from waybill.checkpoint;
    if c.system_id <> waybill.system_id() then
        return query select position from waybill.outbox
                     where not waybill.passed(c, tx, position) order by position limit most;
        return;
    end if;
    edge := case when c.sent_through > 0 then c.candidate else c.snapshot end;
    return query select position from waybill.outbox
                 where tx = any (array(select pg_snapshot_xip(edge))) and position + 0 > c.boundary limit most;
    return query select position from waybill.outbox
                 where tx >= pg_snapshot_xmax(edge) and tx < pg_snapshot_xmax(pg_current_snapshot())
                   and position + 0 > c.boundary
                 order by tx, position limit most;
    if c.sent_through > 0 then
        return query select position from waybill.outbox
                     where position > c.sent_through and position <= c.candidate_position
                       and pg_visible_in_snapshot(tx, edge) and not waybill.passed(c, tx, position)
                     order by position limit most;
    end if;
end $$;
