package dev.waybill.stack;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** A distributed Kafka Connect worker with Debezium and Waybill's transform on its plugin path. */
public final class ConnectWorker extends Part {
    private final int metricsPort;
    private final String bootstrap;
    private final Map<String, String> environment;

    /** Connector files can refer to the {@code WAYBILL_} variables of {@code environment}. */
    public ConnectWorker(Home home, int port, int metricsPort, KafkaBroker kafka, Map<String, String> environment) {
        this(home, "connect", port, metricsPort, kafka.bootstrap(), environment);
    }

    /** Workers on the same brokers form one cluster. */
    public ConnectWorker(
            Home home, String name, int port, int metricsPort, String bootstrap, Map<String, String> environment) {
        super(home, name, port);
        this.metricsPort = metricsPort;
        this.bootstrap = bootstrap;
        this.environment = environment;
    }

    public String url() {
        return "http://" + Ports.HOST + ":" + port();
    }

    public String metricsUrl() {
        return "http://" + Ports.HOST + ":" + metricsPort + "/metrics";
    }

    @Override
    void requireFreePort() {
        super.requireFreePort();
        requireFree(metricsPort, "connect-metrics");
    }

    @Override
    List<String> prepare() throws IOException {
        Properties shared = new Properties();
        try (Reader reader = Files.newBufferedReader(Checkout.file("connect/worker.properties"))) {
            shared.load(reader);
        }
        Map<String, String> settings = new HashMap<>();
        shared.stringPropertyNames().forEach(name -> settings.put(name, shared.getProperty(name)));
        settings.put("bootstrap.servers", bootstrap);
        settings.put("listeners", url());
        settings.put("plugin.path", Checkout.built("connect/target/plugins").toString());
        // Relative to the process's folder, because the agent takes only some characters in a path.
        Files.copy(
                Checkout.file("connect/metrics.yml"),
                data().resolve("metrics.yml"),
                StandardCopyOption.REPLACE_EXISTING);
        String agent = "-javaagent:" + Checkout.built("connect/target/jmx-exporter.jar") + "=" + Ports.HOST + ":"
                + metricsPort + ":data/" + name() + "/metrics.yml";
        return kafkaProgram(agent, "org.apache.kafka.connect.cli.ConnectDistributed", writeSettings(settings));
    }

    @Override
    Map<String, String> environment() {
        return environment;
    }

    @Override
    public boolean isReady() {
        return Http.get(url() + "/health").ok();
    }
}
