package dev.waybill.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.stack.Checkout;
import dev.waybill.stack.Database;
import dev.waybill.stack.Home;
import dev.waybill.stack.Http;
import dev.waybill.stack.Part;
import dev.waybill.stack.Ports;
import dev.waybill.stack.TestServers;
import dev.waybill.stack.TopicTool;
import dev.waybill.stack.WholeSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The reference system as {@code scripts/dev} runs it, on free ports. */
@org.junit.jupiter.api.parallel.Isolated
class PipelineTest {
    private static final WholeSystem system = WholeSystem.in(Home.temporary(), part -> Ports.free(), "test-password");
    private final String product = TestServers.unique("product-");
    private final String customer = TestServers.unique("customer-");
    private final List<String> placed = new ArrayList<>();

    @BeforeAll
    static void up() {
        TestServers.rest();
        org.awaitility.Awaitility.setDefaultTimeout(Duration.ofSeconds(90));
        system.up(System.out::println);
    }

    @AfterAll
    static void down() {
        system.parts().forEach(Part::kill);
    }

    private void stock(int units) {
        assertThat(Http.send("PUT", system.inventory().url() + "/stock/" + product, "{\"available\":" + units + "}")
                        .ok())
                .isTrue();
    }

    private int available() {
        return Http.get(system.inventory().url() + "/stock/" + product)
                .json()
                .path("available")
                .asInt();
    }

    private int points() {
        return Http.get(system.orders().url() + "/customers/" + customer + "/points")
                .json()
                .path("points")
                .asInt();
    }

    private void place(int orders) {
        for (int i = 0; i < orders; i++) {
            Http.Answer answer = Http.send(
                    "POST",
                    system.orders().url() + "/orders",
                    "{\"productId\":\"" + product + "\",\"quantity\":1,\"amount\":10.50,\"customerId\":\"" + customer
                            + "\"}");
            assertThat(answer.status()).isEqualTo(201);
            placed.add(answer.json().path("id").asString());
        }
    }

    private long orders(String status) {
        return system.orders().database().count("orders where product_id = ? and status = ?", product, status);
    }

    private void awaitAllConfirmedOnce(int initialStock) {
        await().untilAsserted(() -> {
            assertThat(orders("CONFIRMED")).isEqualTo(placed.size());
            assertThat(points()).isEqualTo(10 * placed.size());
        });
        assertThat(available()).isEqualTo(initialStock - placed.size());
    }

    @Test
    void stockIsNeverOversold() {
        stock(7);
        place(20);
        await().until(() -> orders("CREATED") == 0);

        assertThat(orders("CONFIRMED")).isEqualTo(7);
        assertThat(orders("REJECTED")).isEqualTo(13);
        assertThat(available()).isZero();
    }

    @Test
    void aCancelReleasesStockAlsoWhenItCrossesTheReservation() {
        stock(10);
        place(1);
        awaitAllConfirmedOnce(10);
        system.inventory().freeze(true);
        place(1);
        assertThat(orders("CREATED")).isOne();
        placed.forEach(id -> Http.send("POST", system.orders().url() + "/orders/" + id + "/cancel", ""));
        system.inventory().freeze(false);

        for (String id : placed) {
            await().until(() -> Http.get(system.inventory().url() + "/inventory-records?orderId=" + id)
                    .body()
                    .contains("RELEASED"));
        }
        String reply = system.inventory()
                .database()
                .value("select id from waybill.outbox where aggregate_id = ?", placed.get(1));
        await().until(() -> system.orders().database().count("waybill.inbox where event_id = ?::uuid", reply) == 1);
        assertThat(available()).isEqualTo(10);
        assertThat(orders("CANCELLED")).isEqualTo(2);
    }

    @Test
    void ordersPlacedWhileAPartIsKilledAreAllConfirmedOnce() {
        stock(1000);
        for (Part part : List.of(system.kafka(), system.connect(), system.inventory())) {
            place(10);
            part.kill();
            assertThat(part.isRunning()).isFalse();
            place(10);
            part.start();
            awaitAllConfirmedOnce(1000);
        }
    }

    @Test
    void aGroupRewoundToTheStartChangesNoStock() {
        stock(100);
        place(10);
        awaitAllConfirmedOnce(100);
        TopicTool kafka = TopicTool.of(system.kafka());
        system.inventory().stop();
        Map<TopicPartition, OffsetAndMetadata> start = kafka
                .admin(admin -> admin.listConsumerGroupOffsets("inventory").partitionsToOffsetAndMetadata())
                .keySet()
                .stream()
                .collect(Collectors.toMap(partition -> partition, partition -> new OffsetAndMetadata(0)));
        await().ignoreExceptions()
                .untilAsserted(() -> kafka.admin(admin ->
                        admin.alterConsumerGroupOffsets("inventory", start).all()));
        assertThat(kafka.committed("inventory")).isZero();
        system.inventory().start();

        await().until(() ->
                kafka.committed("inventory") == kafka.read("outbox.event.order").size());
        assertThat(available()).isEqualTo(90);
    }

    @Test
    void withConnectKilledAndTheSlotDroppedOrdersFlowAndCdcReturnsByItself() {
        Database orders = system.orders().database();
        Callable<Boolean> onCdc =
                () -> orders.count("waybill.relay where not polling and fault is null and lease_until > now()") == 1;
        stock(1000);
        await().until(onCdc);
        place(10);
        system.connect().kill();
        place(10);
        awaitAllConfirmedOnce(1000);
        await().until(() -> Http.get(system.orders().url() + "/actuator/health").status() == 503);
        assertThat(system.orders().isReady()).isTrue();

        orders.execute("select pg_drop_replication_slot('waybill_orders')");
        place(10);
        system.connect().start();
        await().atMost(Duration.ofMinutes(3)).until(onCdc);
        place(10);
        awaitAllConfirmedOnce(1000);
    }

    @Test
    void oneTraceRunsFromTheRequestThroughBothServices() {
        stock(1);
        String trace = "4bf92f3577b34da6a3ce929d0e0e4736";
        String id = Http.send(
                        "POST",
                        system.orders().url() + "/orders",
                        "{\"productId\":\"" + product + "\",\"quantity\":1,\"amount\":1}",
                        "traceparent",
                        "00-" + trace + "-00f067aa0ba902b7-01")
                .json()
                .path("id")
                .asString();
        await().until(() -> orders("CONFIRMED") == 1);

        String traced =
                "select event_type from waybill.outbox where aggregate_id = ? and headers ->> 'traceparent' like ? order by position";
        assertThat(system.inventory().database().column(traced, id, "00-" + trace + "%"))
                .containsExactly("StockReserved");
        assertThat(system.orders().database().column(traced, id, "00-" + trace + "%"))
                .containsExactly("OrderCreated", "OrderConfirmed");
    }

    @Test
    void everyMetricThatTheAlertsAndTheDashboardNameExists() throws IOException {
        stock(1);
        place(1);
        awaitAllConfirmedOnce(1);
        String files = Files.readString(Checkout.file("monitoring/alerts.yml"))
                + Files.readString(Checkout.file("monitoring/dashboard.json"));
        Set<String> named = Pattern.compile("\\b(waybill|debezium|connect)_[a-z_]+")
                .matcher(files)
                .results()
                .map(match -> match.group())
                .collect(Collectors.toSet());
        assertThat(named).hasSizeGreaterThan(15);

        await().untilAsserted(() -> assertThat((Http.get(system.inventory().url() + "/actuator/prometheus")
                                        .body()
                                + Http.get(system.connect().metricsUrl()).body())
                        .lines()
                        .map(line -> line.replaceFirst("[{ ].*", "")))
                .containsAll(named));
        assertThat(Pattern.compile("runbook.md#([a-z-]+)")
                        .matcher(files)
                        .results()
                        .map(match -> "### " + match.group(1))
                        .toList())
                .isSubsetOf(Files.readAllLines(Checkout.file("docs/runbook.md")));
        assertThat(Http.get(system.orders().url() + "/waybill/api/events").status())
                .as("the console has no default password")
                .isEqualTo(401);
    }
}
