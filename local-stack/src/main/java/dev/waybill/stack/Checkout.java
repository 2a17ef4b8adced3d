package dev.waybill.stack;

import java.nio.file.Files;
import java.nio.file.Path;

/** Finds files in the project's checkout. */
public final class Checkout {
    private Checkout() {}

    public static Path file(String relative) {
        return Path.of(System.getProperty("waybill.checkout", "."))
                .toAbsolutePath()
                .normalize()
                .resolve(relative);
    }

    static Path built(String relative) {
        Path path = file(relative);
        if (!Files.exists(path)) {
            throw new StackException(path + " is not built yet. Run: mvn package -DskipTests");
        }
        return path;
    }
}
