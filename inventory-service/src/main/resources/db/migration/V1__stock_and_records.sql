create table stock (
    product_id text primary key,
    available  bigint not null check (available >= 0)
);

create table inventory_record (
    id         uuid primary key,
    order_id   uuid not null unique,
    product_id text not null,
    quantity   integer not null check (quantity > 0),
    status     text not null
);
