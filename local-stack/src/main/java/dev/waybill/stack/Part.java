package dev.waybill.stack;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;

/** One server, run as its own process. */
public abstract class Part implements AutoCloseable {
    private static final Duration START_LIMIT = Duration.ofMinutes(4);
    private static final Duration STOP_LIMIT = Duration.ofSeconds(20);

    private final Home home;
    private final String name;
    private final int port;
    private final PidFile pidFile;

    Part(Home home, String name, int port) {
        this.home = home;
        this.name = name;
        this.port = port;
        this.pidFile = new PidFile(home.directory().resolve(name + ".pid"));
    }

    /** Prepares the part's files, and returns the command that runs it. */
    abstract List<String> prepare() throws IOException;

    public abstract boolean isReady();

    Map<String, String> environment() {
        return Map.of();
    }

    String stopSignal() {
        return "TERM";
    }

    public final String name() {
        return name;
    }

    public final int port() {
        return port;
    }

    public final Path log() {
        return home.directory().resolve(name + ".log");
    }

    public final Optional<Long> pid() {
        return pidFile.process().map(ProcessHandle::pid);
    }

    public final boolean isRunning() {
        return pid().isPresent();
    }

    public final void start() {
        launch();
        awaitReady();
    }

    /** Starts the process unless it runs already, and does not wait for it. */
    public final void launch() {
        if (isRunning()) {
            return;
        }
        requireFreePort();
        try {
            Files.createDirectories(data());
            List<String> command = new ArrayList<>(prepare());
            // Its own session, so that Ctrl-C in the terminal does not reach it.
            if (home.lasting() && Commands.works("setsid", "true")) {
                command.add(0, "setsid");
            }
            ProcessBuilder builder = new ProcessBuilder(command)
                    .directory(home.directory().toFile())
                    .redirectInput(new File("/dev/null"))
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(log().toFile()));
            builder.environment().putAll(environment());
            pidFile.record(builder.start().pid());
        } catch (IOException e) {
            throw new StackException("Cannot start " + name, e);
        }
    }

    void requireFreePort() {
        requireFree(port, name);
    }

    final void requireFree(int wanted, String use) {
        if (!isRunning() && !Ports.isFree(wanted)) {
            throw new StackException("Port " + wanted + ", which " + use
                    + " needs, is taken. Stop what listens there, or set " + portVariable(use) + " to another port.");
        }
    }

    static String portVariable(String part) {
        return "WAYBILL_" + part.replace('-', '_').toUpperCase(Locale.ROOT) + "_PORT";
    }

    public void awaitReady() {
        boolean settled = Wait.until(START_LIMIT, () -> !isRunning() || isReady());
        if (!settled || !isRunning()) {
            throw new StackException(name + (settled ? " ended while starting" : " did not become ready")
                    + ". The end of " + log() + ":\n" + logTail(30));
        }
    }

    public final void stop() {
        pidFile.signal(stopSignal());
        if (!Wait.until(STOP_LIMIT, () -> !isRunning())) {
            kill();
        }
        Wait.until(Duration.ofSeconds(2), () -> Ports.isFree(port));
    }

    /** SIGSTOP for the process and its children, or SIGCONT. */
    public final void freeze(boolean frozen) {
        pidFile.signalFamily(frozen ? "STOP" : "CONT");
    }

    final Home home() {
        return home;
    }

    public final void kill() {
        pidFile.kill();
    }

    @Override
    public final void close() {
        kill();
    }

    public final String logTail(int lines) {
        return Commands.run(List.of("tail", "-n", Integer.toString(lines), log().toString()), Map.of())
                .output();
    }

    final Path data() {
        return home.directory().resolve("data").resolve(name);
    }

    final List<String> java(String heap, String... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.add("-Xmx" + heap);
        command.add("-XX:+ExitOnOutOfMemoryError");
        command.add("-Djava.net.preferIPv4Stack=true");
        if (home.quickStart()) {
            command.add("-XX:TieredStopAtLevel=1");
            command.add("-XX:+UseSerialGC");
        }
        return Commands.concat(command, arguments);
    }

    /** The command for a main class of the broker or the worker. */
    final List<String> kafkaProgram(String... arguments) {
        return Commands.concat(
                java(
                        "1g",
                        // The broker cannot read its own settings in a Turkish locale.
                        "-Duser.language=en",
                        "-Dorg.slf4j.simpleLogger.showDateTime=true",
                        "-Dorg.slf4j.simpleLogger.dateTimeFormat=yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
                        "-cp",
                        Checkout.built("local-stack/kafka-runtime/target/lib") + "/*"),
                arguments);
    }

    final String writeSettings(Map<String, String> settings) throws IOException {
        Properties properties = new Properties();
        properties.putAll(settings);
        Path file = data().resolve(name + ".properties");
        try (OutputStream out = Files.newOutputStream(file)) {
            properties.store(out, null);
        }
        return file.toString();
    }
}
