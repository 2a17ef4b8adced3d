create table orders (
    id              uuid primary key,
    customer_id     text,
    product_id      text not null,
    quantity        integer not null check (quantity > 0),
    amount          numeric(14, 2) not null check (amount > 0),
    status          text not null,
    created_at      timestamptz not null,
    idempotency_key text
);
create unique index orders_by_idempotency_key on orders (idempotency_key) where idempotency_key is not null;
create index orders_by_age on orders (created_at, id);

create table loyalty_points (
    customer_id text primary key,
    points      bigint not null
);
