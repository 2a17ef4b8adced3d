package dev.waybill.drill;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.stack.Database;
import dev.waybill.stack.TopicTool;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * What the databases and Kafka hold after a drill, read with plain SQL and a plain consumer.
 *
 * @param effects each order's changes in inventory, in their order, as a trigger has logged them
 * @param stored the IDs of both outboxes' events
 * @param slotLags the bytes that each slot has left unconfirmed
 */
record Evidence(
        Set<String> accepted,
        Map<String, Order> orders,
        List<Copy> records,
        Set<String> stored,
        Map<String, List<String>> effects,
        long stock,
        Map<String, Long> points,
        List<String> parked,
        Map<String, Long> slotLags) {

    static final String POISON = "poison-";

    /** An order, with its statuses as a trigger has logged them. */
    record Order(boolean stocked, int quantity, long points, String customer, List<String> history) {}

    record Copy(String id, String key, String type, Instant at) {}

    /** Triggers see what really reached the business tables, whatever the library believes. */
    static void installTriggers(Cluster cluster) {
        Map.of(cluster.orders, List.of("orders", "id"), cluster.inventory, List.of("inventory_record", "order_id"))
                .forEach((side, table) -> side.database.execute("""
                create table effect (n bigserial, order_id uuid, status text, at timestamptz default clock_timestamp());
                create index on effect (order_id);
                create function log_effect() returns trigger language plpgsql security definer as $$
                begin insert into effect (order_id, status) values (new.%s, new.status); return null; end $$;
                create trigger log_effect after insert or update on %s for each row execute function log_effect()""".formatted(table.get(1), table.get(0))));
    }

    static Evidence gather(Cluster cluster, Load load) {
        Database orders = cluster.orders.database;
        Database inventory = cluster.inventory.database;
        Map<String, List<String>> histories = effects(orders);
        Map<String, Order> all = new HashMap<>();
        for (String[] row : rows(
                orders, "select concat_ws(' ', id, product_id, quantity, floor(amount), customer_id) from orders")) {
            all.put(
                    row[0],
                    new Order(
                            row[1].equals(Load.PRODUCT),
                            Integer.parseInt(row[2]),
                            Long.parseLong(row[3]),
                            row[4],
                            histories.getOrDefault(row[0], List.of())));
        }
        List<Copy> records = new ArrayList<>();
        for (String topic : List.of(Cluster.ORDER_TOPIC, Cluster.INVENTORY_TOPIC)) {
            cluster.kafka.read(
                    topic,
                    record -> records.add(new Copy(
                            TopicTool.header(record, "ce_id"),
                            new String(record.key(), UTF_8),
                            TopicTool.header(record, "ce_type"),
                            Instant.ofEpochMilli(record.timestamp()))));
        }
        Function<String, List<String>> both = sql -> cluster.sides.stream()
                .flatMap(side -> side.database.column(sql).stream())
                .toList();
        return new Evidence(
                Set.copyOf(load.accepted.values()),
                all,
                records,
                Set.copyOf(both.apply("select id from waybill.outbox")),
                effects(inventory),
                Long.parseLong(inventory.value("select available from stock")),
                numbers(orders.column("select customer_id || ' ' || points from loyalty_points")),
                both.apply("select aggregate_id from waybill.parked"),
                numbers(
                        both.apply(
                                "select slot_name || ' ' || coalesce(pg_current_wal_lsn() - confirmed_flush_lsn, 1e12) from pg_replication_slots where slot_type = 'logical'")));
    }

    private static Map<String, List<String>> effects(Database database) {
        return rows(database, "select order_id || ' ' || status from effect order by n").stream()
                .collect(Collectors.groupingBy(row -> row[0], Collectors.mapping(row -> row[1], Collectors.toList())));
    }

    private static List<String[]> rows(Database database, String sql) {
        return database.column(sql).stream().map(row -> row.split(" ", -1)).toList();
    }

    private static Map<String, Long> numbers(List<String> rows) {
        return rows.stream()
                .map(row -> row.split(" ", -1))
                .collect(Collectors.toMap(row -> row[0], row -> Long.parseLong(row[1])));
    }

    Evidence withEffects(String order, List<String> changed) {
        Map<String, List<String>> others = new HashMap<>(effects);
        others.put(order, changed);
        return new Evidence(accepted, orders, records, stored, others, stock, points, parked, slotLags);
    }
}
