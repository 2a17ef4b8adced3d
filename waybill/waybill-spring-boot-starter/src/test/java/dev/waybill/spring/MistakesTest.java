package dev.waybill.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.InboxListener;
import dev.waybill.Received;
import dev.waybill.mistakes.anonymous.NoId;
import dev.waybill.mistakes.twins.Twins;
import dev.waybill.spring.Accounts.Deposited;
import dev.waybill.stack.Database;
import dev.waybill.stack.TestServers;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.transaction.annotation.Transactional;

/** Each mistake stops the start with a report that gives the remedy. */
@ExtendWith(OutputCaptureExtension.class)
class MistakesTest {
    private static final Database database = TestServers.newDatabase();

    static class TwoParameters {
        @InboxListener("c")
        void on(Deposited event, String extra) {}
    }

    static class NoEvent {
        @InboxListener("c")
        void on(List<String> events) {}
    }

    static class TwoHandlers {
        @InboxListener("c")
        void on(Deposited event) {}

        @InboxListener("c")
        void again(List<Received<Deposited>> events) {}
    }

    static class OwnTransaction {
        @InboxListener("c")
        @Transactional(propagation = org.springframework.transaction.annotation.Propagation.REQUIRES_NEW)
        void on(Deposited event) {}
    }

    static Stream<Arguments> inCode() {
        return Stream.of(
                Arguments.of(TwoParameters.class, "TwoParameters.on cannot be a handler", "with one parameter"),
                Arguments.of(NoEvent.class, "which names no event", "an @EventType class"),
                Arguments.of(TwoHandlers.class, "second handler of Deposited", "Merge the two"),
                Arguments.of(OwnTransaction.class, "leaves the inbox's transaction", "Remove @Transactional"),
                Arguments.of(Twins.class, "both have the event name 'Same'", "its own name"),
                Arguments.of(NoId.class, "has no @AggregateId", "Put it on"));
    }

    private static void assertReported(TestApp app, CapturedOutput log, String problem, String remedy) {
        assertThatThrownBy(app::start).isNotNull();
        assertThat(log.getAll()).containsSubsequence("APPLICATION FAILED TO START", problem, "Action:", remedy);
    }

    @ParameterizedTest
    @MethodSource
    void inCode(Class<?> bean, String problem, String remedy, CapturedOutput log) {
        assertReported(new TestApp(database).withBeans(bean), log, problem, remedy);
    }

    @ParameterizedTest
    @CsvSource({
        "waybill.relay.mode, Connect, waybill.connect.url is not set, REST URL",
        "waybill.relay.mode, embedded, not on the class path, waybill-debezium-embedded",
        "waybill.relay.fallback, false, forbids polling, Remove the setting",
        "waybill.relay.lease, 10, is 10 ms, with a unit",
        "waybill.connect.url, connect:8083, not valid, http://host:8083",
        "waybill.inbox.max-retry-delay, 1ms, max-retry-delay is 1 ms, 1000ms or more",
        "waybill.inbox.consumers.typo.concurrency, 2, no @InboxListener has that name, remove the setting",
        "waybill.schema.migrate, false, no schema waybill, waybill.schema.migrate=true"
    })
    void inSettings(String setting, String value, String problem, String remedy, CapturedOutput log) {
        assertReported(
                new TestApp(TestServers.newDatabase())
                        .with("waybill.relay.enabled", true)
                        .with(setting, value),
                log,
                problem,
                remedy);
    }
}
