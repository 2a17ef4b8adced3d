package dev.waybill.stack;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/**
 * The folder that holds the parts' data, logs and process IDs.
 *
 * @param lasting whether the parts outlive this JVM, as those of {@code scripts/dev} do
 * @param quickStart whether their JVMs trade peak speed for a quick start
 */
public record Home(Path directory, boolean lasting, boolean quickStart) {

    public Home atFullSpeed() {
        return new Home(directory, lasting, false);
    }

    /** A folder whose parts are killed, and whose data is removed, when this JVM ends. Logs stay in target/stacks. */
    public static Home temporary() {
        try {
            Path parent = Files.createDirectories(Path.of("target", "stacks").toAbsolutePath());
            Home home = new Home(Files.createTempDirectory(parent, ""), false, true);
            Runtime.getRuntime().addShutdownHook(new Thread(home::discard));
            return home;
        } catch (IOException e) {
            throw new StackException("Cannot create a folder for the stack", e);
        }
    }

    private void discard() {
        for (File file : requireNonNullElse(directory.toFile().listFiles(), new File[0])) {
            if (file.getName().endsWith(".pid")) {
                new PidFile(file.toPath()).kill();
            }
        }
        delete(directory.resolve("data"));
    }

    static void delete(Path tree) {
        if (!Files.exists(tree)) {
            return;
        }
        try (Stream<Path> paths = Files.walk(tree)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(path);
            }
        } catch (IOException e) {
            throw new StackException("Cannot remove " + tree, e);
        }
    }
}
