package dev.waybill.orders;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.stack.Database;
import dev.waybill.stack.Http;
import dev.waybill.stack.Ports;
import dev.waybill.stack.TestServers;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/** The HTTP API on a real database, with Kafka and Connect down. */
@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT)
class OrderApiTest {
    private static final Database database = TestServers.newDatabase();
    private static final String ORDER = "{\"productId\":\"product-100\",\"quantity\":2,\"amount\":249.90}";

    @LocalServerPort
    int port;

    @DynamicPropertySource
    static void settings(DynamicPropertyRegistry registry) {
        database.springSettings().forEach((name, value) -> registry.add(name, () -> value));
        String nowhere = Ports.HOST + ":" + Ports.free();
        registry.add("spring.kafka.bootstrap-servers", () -> nowhere);
        registry.add("waybill.connect.url", () -> "http://" + nowhere);
    }

    private Http.Answer call(String method, String path, String body, String... headers) {
        return Http.send(method, "http://" + Ports.HOST + ":" + port + path, body, headers);
    }

    private String place() {
        return call("POST", "/orders", ORDER).json().path("id").asString();
    }

    private static List<String> events(String id) {
        return database.column("select event_type from waybill.outbox where aggregate_id = ? order by sequence", id);
    }

    @Test
    void anOrderIsStoredWithItsEvent() {
        Http.Answer created = call("POST", "/orders", ORDER);
        String id = created.json().path("id").asString();

        assertThat(created.status()).isEqualTo(201);
        assertThat(created.body()).contains("\"amount\":249.90", "\"status\":\"CREATED\"");
        assertThat(call("GET", created.headers().firstValue("Location").orElseThrow(), "")
                        .body())
                .isEqualTo(created.body());
        assertThat(events(id)).containsExactly("OrderCreated");
    }

    @Test
    void aFailedCommitLeavesNeitherOrderNorEvent() {
        database.execute("""
                create function refuse() returns trigger language plpgsql as $$ begin raise 'refused' using errcode = '40001'; end $$;
                create constraint trigger refuse after insert on orders initially deferred
                for each row when (new.product_id = 'doomed') execute function refuse()""");

        assertThat(call("POST", "/orders", ORDER.replace("product-100", "doomed"))
                        .status())
                .isEqualTo(503);
        assertThat(database.count("orders where product_id = 'doomed'")).isZero();
        assertThat(database.count("waybill.outbox_text where payload like '%doomed%'"))
                .isZero();
    }

    @Test
    void concurrentRequestsWithOneKeyGetOneOrder() throws Exception {
        ExecutorService clients = Executors.newFixedThreadPool(16);
        Callable<Http.Answer> post = () -> call("POST", "/orders", ORDER, "Idempotency-Key", "k1");
        Set<String> ids = new HashSet<>();
        for (Future<Http.Answer> answer : clients.invokeAll(Collections.nCopies(16, post))) {
            assertThat(answer.get().status()).isEqualTo(201);
            ids.add(answer.get().json().path("id").asString());
        }
        clients.shutdown();

        assertThat(ids).hasSize(1).allSatisfy(id -> assertThat(events(id)).hasSize(1));
        String respelled = "{\r\n\"amount\":249.900,\"Quantity\":2.0,\"productId\":\" product-100 \"}";
        assertThat(ids)
                .contains(call("POST", "/orders", respelled, "Idempotency-Key", "k1")
                        .json()
                        .path("id")
                        .asString());
        Http.Answer other = call("POST", "/orders", ORDER.replace(":2,", ":3,"), "Idempotency-Key", "k1");
        assertThat(other.status()).isEqualTo(422);
        assertThat(other.body()).contains("Idempotency-Key");
    }

    @Test
    void cancellingTwicePublishesOnce() {
        String id = place();
        call("POST", "/orders/" + id + "/cancel", "");

        assertThat(call("POST", "/orders/" + id + "/cancel", "")
                        .json()
                        .path("status")
                        .asString())
                .isEqualTo("CANCELLED");
        assertThat(events(id)).containsExactly("OrderCreated", "OrderCancelled");
        assertThat(call("POST", "/orders/" + UUID.randomUUID() + "/cancel", "").status())
                .isEqualTo(404);
    }

    @Test
    void theListIsPagedNewestFirst() {
        List<String> ids = List.of(place(), place(), place());
        assertThat(call("GET", "/orders?size=2", "").json().findValuesAsString("id"))
                .containsExactly(ids.get(2), ids.get(1));
        assertThat(call("GET", "/orders?size=2&page=1", "").json().findValuesAsString("id"))
                .startsWith(ids.get(0));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            quantity   | {"productId":"p","quantity":2.5,"amount":1}
            quantity   | {"productId":"p","quantity":0,"amount":1}
            quantity   | {"productId":"p","quantity":99999999999,"amount":1}
            quantity   | {"productId":"p","quantity":1e999999999,"amount":1}
            quantity   | {"productId":"p","amount":1}
            amount     | {"productId":"p","quantity":1,"amount":1.005}
            amount     | {"productId":"p","quantity":1,"amount":"1,50"}
            amount     | {"productId":"p","quantity":1,"amount":1e2147483647}
            amount     | {"productId":"p","quantity":1,"amount":-1}
            productId  | {"productId":"a\\u0000b","quantity":1,"amount":1}
            productId  | {"productId":["p"],"quantity":1,"amount":1}
            customerId | {"productId":"p","quantity":1,"amount":1,"customerId":" "}
            colour     | {"productId":"p","quantity":1,"amount":1,"colour":"red"}
            body       | [1]
            body       | {"productId":
            """)
    void aBadBodyGetsAProblemThatNamesTheField(String field, String body) {
        long before = database.count("orders");
        Http.Answer answer = call("POST", "/orders", body);

        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.headers().firstValue("Content-Type")).contains("application/problem+json");
        assertThat(answer.json().findValuesAsString("field")).containsOnly(field);
        assertThat(database.count("orders")).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource({
        "id,/orders/x",
        "size,/orders?size=0",
        "page,/orders?page=-1",
        "page,/orders?page=x",
        "id,/customers/%01/points"
    })
    void aBadParameterIsNamed(String field, String path) {
        assertThat(call("GET", path, "").json().findValuesAsString("field")).containsOnly(field);
    }

    @Test
    void theBodyLimitIs16KiB() {
        String atLimit = ORDER + " ".repeat(16 * 1024 - ORDER.length());
        assertThat(call("POST", "/orders", atLimit).status()).isEqualTo(201);
        assertThat(call("POST", "/orders", atLimit + " ").status()).isEqualTo(413);
    }

    @Test
    void theApiIsDescribedWithAPageToTryIt() {
        assertThat(call("GET", "/v3/api-docs", "").json().path("paths").propertyNames())
                .contains("/orders", "/orders/{id}/cancel", "/customers/{id}/points");
        assertThat(call("GET", "/swagger-ui/index.html", "").status()).isEqualTo(200);
    }
}
