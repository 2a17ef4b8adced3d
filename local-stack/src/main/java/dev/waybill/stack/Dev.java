package dev.waybill.stack;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The program behind scripts/dev. */
public final class Dev {
    private static final String USAGE = """
            usage: scripts/dev COMMAND
              up                    build if needed, start everything, show one order reach CONFIRMED
              down [--wipe]         stop everything; --wipe also removes the data
              status                which parts run (exit code 1 unless all do)
              logs PART             the end of a part's log
              start|stop|kill PART  one part; kill sends SIGKILL
              env                   export lines, for: eval "$(scripts/dev env)"
            PART: orders-db, inventory-db, kafka, connect, order-service, inventory-service
            To move a port, set WAYBILL_<PART>_PORT for `up`, as in WAYBILL_ORDERS_DB_PORT=6543.""";

    private final Home home = new Home(Checkout.file(".dev/stack"), true, false);
    private final DevSettings settings = new DevSettings(home.directory());
    private final long started = System.nanoTime();

    private Dev() throws IOException {}

    public static void main(String[] arguments) throws IOException {
        try {
            System.exit(new Dev().run(List.of(arguments)));
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage() + "\n" + USAGE);
            System.exit(2);
        } catch (StackException e) {
            System.err.println("error: " + e.getMessage());
            System.exit(1);
        }
    }

    private int run(List<String> arguments) throws IOException {
        String command = arguments.size() == 2 && !arguments.get(0).equals("down")
                ? arguments.get(0) + " PART"
                : String.join(" ", arguments);
        switch (command) {
            case "up" -> up();
            case "down" -> system().down(this::progress);
            case "down --wipe" -> {
                system().down(this::progress);
                Home.delete(home.directory());
                progress("data removed");
            }
            case "status" -> {
                return status();
            }
            case "env" -> env();
            case "logs PART" -> System.out.print(system().part(arguments.get(1)).logTail(500));
            case "start PART" -> {
                settings.save();
                act(arguments.get(1), Part::start, "is ready");
            }
            case "stop PART" -> act(arguments.get(1), Part::stop, "stopped");
            case "kill PART" -> act(arguments.get(1), Part::kill, "killed");
            case "help", "--help", "-h" -> System.out.println(USAGE);
            default -> throw new IllegalArgumentException("Not a command: '" + String.join(" ", arguments) + "'.");
        }
        return 0;
    }

    private WholeSystem system() {
        WholeSystem system = WholeSystem.in(home, settings::port, settings.databasePassword());
        Stream.of(system.orders(), system.inventory())
                .forEach(service -> service.with("WAYBILL_ADMIN_USER", "admin")
                        .with("WAYBILL_ADMIN_PASSWORD", settings.adminPassword()));
        return system;
    }

    private void act(String name, Consumer<Part> action, String outcome) {
        Part part = system().part(name);
        action.accept(part);
        progress(part.name() + " " + outcome);
    }

    private void up() throws IOException {
        List<String> moved = settings.movePorts(System.getenv());
        WholeSystem system = system();
        if (!moved.isEmpty() && system.parts().stream().anyMatch(Part::isRunning)) {
            throw new StackException(
                    "To move the port of " + String.join(", ", moved) + ", first run: scripts/dev down");
        }
        settings.save();
        system.up(this::progress);
        FirstOrder.place(system, this::progress);
        System.out.println();
        System.out.println("Orders         " + system.orders().url() + "/swagger-ui.html");
        System.out.println("Inventory      " + system.inventory().url() + "/swagger-ui.html");
        System.out.println("Console        " + system.orders().url() + "/waybill and "
                + system.inventory().url() + "/waybill (the login is in: scripts/dev env)");
        System.out.println("Kafka Connect  " + system.connect().url() + "/connectors");
        System.out.println("Kafka          " + system.kafka().bootstrap());
        System.out.println("Command line   eval \"$(scripts/dev env)\"; scripts/waybill status");
        System.out.println("To stop        scripts/dev down");
    }

    private int status() {
        int exitCode = 0;
        for (Part part : system().parts()) {
            boolean ready = part.isRunning() && part.isReady();
            String state = part.pid()
                    .map(pid -> (ready ? "running" : "not ready") + ", pid " + pid)
                    .orElse("stopped");
            System.out.printf(Locale.ROOT, "%-18s port %-6d %s%n", part.name(), part.port(), state);
            exitCode = ready ? exitCode : 1;
        }
        return exitCode;
    }

    private void env() {
        if (!settings.exist()) {
            throw new StackException("There is no stack yet. Run: scripts/dev up");
        }
        WholeSystem system = system();
        BiConsumer<String, String> export = (name, value) -> System.out.println("export " + name + "='" + value + "'");
        export.accept("ORDERS_URL", system.orders().url());
        export.accept("INVENTORY_URL", system.inventory().url());
        export.accept("CONNECT_URL", system.connect().url());
        export.accept("KAFKA_BOOTSTRAP", system.kafka().bootstrap());
        export.accept("ORDERS_DB_URL", system.orders().database().server().superuserUri("orders"));
        export.accept("INVENTORY_DB_URL", system.inventory().database().server().superuserUri("inventory"));
        export.accept("WAYBILL_ADMIN_USER", "admin");
        export.accept("WAYBILL_ADMIN_PASSWORD", settings.adminPassword());
    }

    private void progress(String message) {
        System.out.printf(
                Locale.ROOT, "[%3d s] %s%n", TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - started), message);
    }
}
