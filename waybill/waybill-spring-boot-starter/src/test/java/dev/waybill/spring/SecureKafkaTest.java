package dev.waybill.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.stack.Commands;
import dev.waybill.stack.Home;
import dev.waybill.stack.KafkaBroker;
import dev.waybill.stack.Ports;
import dev.waybill.stack.TopicTool;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecureKafkaTest {
    private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required ";

    @Test
    void saslAndAnSslBundleFromSpringKafkaAreUsed(@TempDir Path folder) {
        String store = folder.resolve("broker.p12").toString();
        Commands.Result keytool = Commands.run(
                List.of(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=broker",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-keystore",
                        store,
                        "-storepass",
                        "changeit"),
                Map.of());
        assertThat(keytool.exitCode()).as(keytool.output()).isZero();
        String client = LOGIN + "username=\"app\" password=\"secret\";";

        try (KafkaBroker broker = new KafkaBroker(Home.temporary(), Ports.free())
                .with("listener.security.protocol.map", "CLIENT:SASL_SSL,CONTROLLER:PLAINTEXT")
                .with("sasl.enabled.mechanisms", "PLAIN")
                .with("sasl.mechanism.inter.broker.protocol", "PLAIN")
                .with("listener.name.client.plain.sasl.jaas.config", client.replace(";", " user_app=\"secret\";"))
                .with("ssl.keystore.location", store)
                .with("ssl.keystore.password", "changeit")
                .with("ssl.truststore.location", store)
                .with("ssl.truststore.password", "changeit")) {
            broker.start();
            Ledger ledger = new Ledger(
                    new TopicTool(Map.of(
                            "bootstrap.servers",
                            broker.bootstrap(),
                            "security.protocol",
                            "SASL_SSL",
                            "sasl.mechanism",
                            "PLAIN",
                            "sasl.jaas.config",
                            client,
                            "ssl.truststore.location",
                            store,
                            "ssl.truststore.password",
                            "changeit")),
                    1);
            try (var app = ledger.app()
                    .with("spring.kafka.security.protocol", "SASL_SSL")
                    .with("spring.kafka.properties.sasl.mechanism", "PLAIN")
                    .with("spring.kafka.properties.sasl.jaas.config", client)
                    .with("spring.kafka.ssl.bundle", "kafka")
                    .with("spring.ssl.bundle.jks.kafka.truststore.location", "file:" + store)
                    .with("spring.ssl.bundle.jks.kafka.truststore.password", "changeit")
                    .start()) {
                ledger.kafka.send(List.of(ledger.event("A", 1)));
                await().atMost(Duration.ofSeconds(60))
                        .untilAsserted(() -> assertThat(ledger.effects()).containsExactly("A1"));
            }
        }
    }
}
