package dev.waybill.inventory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.inventory.Events.OrderCancelled;
import dev.waybill.inventory.Events.OrderCreated;
import dev.waybill.inventory.Events.StockRejected;
import dev.waybill.inventory.Events.StockReserved;
import dev.waybill.stack.Database;
import dev.waybill.stack.Http;
import dev.waybill.stack.Ports;
import dev.waybill.stack.TestServers;
import dev.waybill.test.AutoConfigureWaybill;
import dev.waybill.test.PublishedEvents;
import dev.waybill.test.TestEvent;
import dev.waybill.test.TestInbox;
import dev.waybill.test.TestOutbox;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT)
@AutoConfigureWaybill
class ReservationsTest {
    private static final Database database = TestServers.newDatabase();
    private final String product = TestServers.unique("product-");
    private final UUID order = UUID.randomUUID();

    @LocalServerPort
    int port;

    @Autowired
    TestInbox inbox;

    @Autowired
    TestOutbox outbox;

    @DynamicPropertySource
    static void settings(DynamicPropertyRegistry registry) {
        database.springSettings().forEach((name, value) -> registry.add(name, () -> value));
    }

    private Http.Answer stock(String method, String body) {
        return Http.send(method, "http://" + Ports.HOST + ":" + port + "/stock/" + product, body);
    }

    private long available() {
        return stock("GET", "").json().path("available").asLong();
    }

    @BeforeEach
    void tenInStock() {
        assertThat(stock("PUT", "{\"available\":10}").status()).isEqualTo(200);
    }

    @Test
    void anOrderThatIsDeliveredTwiceIsReservedOnce() {
        TestEvent created = inbox.prepare(new OrderCreated(order, product, 3));
        PublishedEvents replies = outbox.publishedBy(() -> {
            inbox.deliver(created);
            inbox.deliver(created);
        });

        assertThat(replies.ofType(StockReserved.class)).containsExactly(new StockReserved(order, product, 3));
        assertThat(available()).isEqualTo(7);
    }

    @Test
    void aCancellationThatOvertakesItsOrderStillReleasesTheStock() {
        TestEvent created = inbox.prepare(new OrderCreated(order, product, 3));
        inbox.deliver(new OrderCancelled(order));
        inbox.deliver(created);

        assertThat(database.value("select status from inventory_record where order_id = ?", order))
                .isEqualTo("RELEASED");
        assertThat(available()).isEqualTo(10);
    }

    @Test
    void anOrderThatCannotBeMetIsRejectedAndItsCancellationReleasesNothing() {
        PublishedEvents replies = outbox.publishedBy(() -> inbox.deliver(
                new OrderCreated(order, product, 11),
                new OrderCreated(UUID.randomUUID(), "unknown", 1),
                new OrderCancelled(order)));

        assertThat(replies.ofType(StockRejected.class))
                .extracting(StockRejected::reason)
                .containsExactly("INSUFFICIENT_STOCK", "UNKNOWN_PRODUCT");
        assertThat(available()).isEqualTo(10);
    }

    @Test
    void concurrentBatchesNeverOversell() {
        PublishedEvents replies = outbox.publishedBy(() -> CompletableFuture.allOf(IntStream.range(0, 8)
                        .mapToObj(n -> CompletableFuture.runAsync(
                                () -> inbox.deliver(
                                        new OrderCreated(UUID.randomUUID(), product, 1),
                                        new OrderCreated(UUID.randomUUID(), product, 1)),
                                work -> new Thread(work).start()))
                        .toArray(CompletableFuture[]::new))
                .join());

        assertThat(replies.ofType(StockReserved.class)).hasSize(10);
        assertThat(replies.ofType(StockRejected.class)).hasSize(6);
        assertThat(available()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"available\":-1}", "{\"available\":1.5}", "{\"available\":1e30}", "{}"})
    void aBadStockLevelIsRefusedByName(String body) {
        assertThat(stock("PUT", body).json().findValuesAsString("field")).containsOnly("available");
        assertThat(available()).isEqualTo(10);
    }
}
