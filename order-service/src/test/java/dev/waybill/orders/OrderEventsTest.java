package dev.waybill.orders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Received;
import dev.waybill.orders.Events.OrderConfirmed;
import dev.waybill.orders.Events.OrderCreated;
import dev.waybill.orders.Events.StockRejected;
import dev.waybill.orders.Events.StockReserved;
import dev.waybill.stack.Database;
import dev.waybill.stack.TestServers;
import dev.waybill.test.AutoConfigureWaybill;
import dev.waybill.test.PublishedEvents;
import dev.waybill.test.TestEvent;
import dev.waybill.test.TestInbox;
import dev.waybill.test.TestOutbox;
import java.math.BigDecimal;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.transaction.annotation.Transactional;

@SpringBootTest
@AutoConfigureWaybill
class OrderEventsTest {
    private static final Database database = TestServers.newDatabase();
    private final String customer = TestServers.unique("customer-");

    @Autowired
    Orders orders;

    @Autowired
    Loyalty loyalty;

    @Autowired
    TestInbox inbox;

    @Autowired
    TestOutbox outbox;

    @DynamicPropertySource
    static void settings(DynamicPropertyRegistry registry) {
        database.springSettings().forEach((name, value) -> registry.add(name, () -> value));
    }

    private UUID place() {
        return orders.place(new NewOrder("product-100", 2, new BigDecimal("249.9"), customer), null)
                .id();
    }

    @Test
    @Transactional
    void placingAnOrderPublishesItsCreation() {
        place();
        List<Received<OrderCreated>> published = outbox.publishedBy(this::place).received(OrderCreated.class);

        assertThat(published).singleElement().satisfies(created -> {
            assertThat(created.event().amount()).hasToString("249.90");
            assertThat(created.aggregateId())
                    .isEqualTo(created.event().orderId().toString());
            assertThat(created.sequence()).isOne();
        });
    }

    @Test
    void onlyAnOpenOrderIsConfirmed() {
        UUID open = place();
        UUID cancelled = orders.cancel(place()).id();
        UUID rejected = place();
        PublishedEvents published = outbox.publishedBy(() ->
                inbox.deliver(new StockReserved(open), new StockReserved(cancelled), new StockRejected(rejected)));

        assertThat(published.names()).containsExactly("OrderConfirmed");
        assertThat(database.column("select status from orders where customer_id = ? order by created_at", customer))
                .containsExactly("CONFIRMED", "CANCELLED", "REJECTED");
        assertThatThrownBy(() -> orders.cancel(rejected)).hasMessageContaining("409");
    }

    @Test
    void pointsAreGrantedOncePerOrder() {
        UUID order = UUID.randomUUID();
        TestEvent confirmed = inbox.prepare(new OrderConfirmed(order, customer, BigDecimal.ONE))
                .withPayload(
                        1,
                        "{\"orderId\":\"" + order + "\",\"customerId\":\"" + customer
                                + "\",\"amount\":249.90,\"addedLater\":1}");
        inbox.deliver(confirmed, confirmed, new OrderConfirmed(UUID.randomUUID(), null, BigDecimal.TEN));

        assertThat(loyalty.points(customer).points()).isEqualTo(249);
    }
}
