package dev.waybill.spring.internal.relay;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.internal.SetupException;
import dev.waybill.internal.cdc.ConnectApi;
import dev.waybill.internal.cdc.Connector;
import dev.waybill.internal.cdc.EmbeddedEngines;
import dev.waybill.internal.kafka.KafkaClients;
import dev.waybill.internal.kafka.Sender;
import dev.waybill.internal.operations.JdbcOutboxOperations;
import dev.waybill.internal.operations.Replay;
import dev.waybill.internal.relay.Relay;
import dev.waybill.internal.relay.RelayObserver;
import dev.waybill.internal.relay.RelaySettings;
import dev.waybill.operations.OutboxOperations;
import dev.waybill.spring.internal.WaybillProperties;
import dev.waybill.spring.internal.WaybillSchema;
import dev.waybill.spring.internal.outbox.TransactionalOutbox;
import java.util.Locale;
import java.util.Optional;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

/** The beans that deliver. */
@Configuration(proxyBeanMethods = false)
public final class RelayConfiguration {

    @Bean
    OutboxOperations waybillOutboxOperations(WaybillSchema schema, KafkaClients kafka, WaybillProperties properties) {
        return new JdbcOutboxOperations(
                schema.db(), new Replay(schema.db(), kafka, properties.topics().settings()));
    }

    @Bean
    @Lazy(false)
    @ConditionalOnBooleanProperty(name = "waybill.relay.enabled", matchIfMissing = true)
    RelayLifecycle waybillRelay(
            WaybillSchema schema,
            KafkaClients kafka,
            WaybillProperties properties,
            TransactionalOutbox outbox,
            ObjectProvider<JdbcConnectionDetails> database,
            ObjectProvider<RelayObserver> observer) {
        WaybillProperties.Relay relay = properties.relay();
        RelaySettings settings = new RelaySettings(
                properties.mode().name().toLowerCase(Locale.ROOT),
                relay.fallback(),
                relay.lease(),
                relay.pollInterval(),
                relay.probeTimeout(),
                properties.outbox().retention(),
                properties.outbox().archive(),
                properties.topics().settings());
        Connector connector = switch (properties.mode()) {
            case POLLING -> null;
            case CONNECT -> connectApi(properties, schema);
            case EMBEDDED ->
                embedded(properties.embedded(), database.getIfUnique(), new Sender(kafka, settings.topics()));
        };
        RelayLifecycle lifecycle = new RelayLifecycle(() ->
                new Relay(schema.db(), kafka, settings, connector, observer.getIfAvailable(() -> RelayObserver.NONE)));
        outbox.onCommit(events -> lifecycle.wake());
        return lifecycle;
    }

    public static ConnectApi connectApi(WaybillProperties properties, WaybillSchema schema) {
        return new ConnectApi(
                requireNonNull(properties.connect().url()),
                requireNonNullElse(properties.connect().connector(), schema.source() + "-outbox"));
    }

    private static Connector embedded(
            WaybillProperties.Embedded settings, @Nullable JdbcConnectionDetails database, Sender sender) {
        EmbeddedEngines engines = ServiceLoader.load(EmbeddedEngines.class, EmbeddedEngines.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new SetupException(
                        "waybill.relay.mode is embedded, but Debezium is not on the class path.",
                        "Add the dependency dev.waybill:waybill-debezium-embedded."));
        Optional<JdbcConnectionDetails> own = Optional.ofNullable(database);
        return engines.create(
                Optional.ofNullable(settings.url())
                        .or(() -> own.map(JdbcConnectionDetails::getJdbcUrl))
                        .orElseThrow(() -> new SetupException(
                                "Embedded mode cannot tell the URL of a DataSource that the application builds itself.",
                                "Set waybill.embedded.url, username and password.")),
                Optional.ofNullable(settings.username())
                        .or(() -> own.map(JdbcConnectionDetails::getUsername))
                        .orElse(""),
                Optional.ofNullable(settings.password())
                        .or(() -> own.map(JdbcConnectionDetails::getPassword))
                        .orElse(""),
                settings.properties(),
                sender);
    }
}
