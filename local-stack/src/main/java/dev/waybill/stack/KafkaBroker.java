package dev.waybill.stack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A single KRaft node, broker and controller. Like most production clusters, it does not create topics on first use. */
public final class KafkaBroker extends Part {
    private final Map<String, String> extra = new HashMap<>();
    private long logStart;

    private String clusterId =
            "A" + UUID.randomUUID().toString().replace("-", "").substring(0, 20) + "A";
    private @Nullable String controller;

    public KafkaBroker(Home home, int port) {
        this(home, "kafka", port);
    }

    private KafkaBroker(Home home, String name, int port) {
        super(home, name, port);
    }

    /** Three nodes on free ports, whose topics have three replicas, two of which must acknowledge. */
    public static List<KafkaBroker> cluster(Home home) {
        List<KafkaBroker> nodes = IntStream.range(0, 3)
                .mapToObj(n -> new KafkaBroker(home, "kafka-" + (n + 1), Ports.free()))
                .toList();
        nodes.forEach(node -> node.controller = Ports.HOST + ":" + Ports.free());
        String voters = IntStream.range(0, 3)
                .mapToObj(n -> (n + 1) + "@" + nodes.get(n).controller)
                .collect(Collectors.joining(","));
        for (int n = 0; n < 3; n++) {
            nodes.get(n).clusterId = nodes.get(0).clusterId;
            nodes.get(n)
                    .extra
                    .putAll(Map.of(
                            "node.id",
                            Integer.toString(n + 1),
                            "controller.quorum.voters",
                            voters,
                            "default.replication.factor",
                            "3",
                            "min.insync.replicas",
                            "2",
                            "offsets.topic.replication.factor",
                            "3"));
        }
        return nodes;
    }

    /** Takes effect at the next start. */
    public KafkaBroker with(String setting, String value) {
        extra.put(setting, value);
        return this;
    }

    public String bootstrap() {
        return Ports.HOST + ":" + port();
    }

    @Override
    List<String> prepare() throws IOException {
        String controller = requireNonNullElse(this.controller, Ports.HOST + ":" + Ports.free());
        Path logs = data().resolve("log");
        Map<String, String> settings = new HashMap<>();
        settings.put("process.roles", "broker,controller");
        settings.put("node.id", "1");
        settings.put("controller.quorum.voters", "1@" + controller);
        settings.put("controller.listener.names", "CONTROLLER");
        settings.put("listeners", "CLIENT://" + bootstrap() + ",CONTROLLER://" + controller);
        settings.put("inter.broker.listener.name", "CLIENT");
        settings.put("listener.security.protocol.map", "CLIENT:PLAINTEXT,CONTROLLER:PLAINTEXT");
        settings.put("log.dirs", logs.toString());
        settings.put("auto.create.topics.enable", "false");
        settings.put("offsets.topic.replication.factor", "1");
        settings.put("offsets.topic.num.partitions", "1");
        settings.put("transaction.state.log.replication.factor", "1");
        settings.put("transaction.state.log.min.isr", "1");
        settings.put("group.initial.rebalance.delay.ms", "0");
        settings.putAll(extra);
        String file = writeSettings(settings);
        if (!Files.exists(logs.resolve("meta.properties"))) {
            Commands.require(kafkaProgram("kafka.tools.StorageTool", "format", "-t", clusterId, "-c", file));
        }
        logStart = log().toFile().length();
        return kafkaProgram("kafka.Kafka", file);
    }

    /** The port opens before the broker serves, so ask the log. */
    @Override
    public boolean isReady() {
        try (InputStream in = Files.newInputStream(log())) {
            in.skipNBytes(logStart);
            return !Ports.isFree(port())
                    && new BufferedReader(new InputStreamReader(in, UTF_8))
                            .lines()
                            .anyMatch(line -> line.contains("Kafka Server started"));
        } catch (IOException notYet) {
            return false;
        }
    }
}
