package dev.waybill.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs short commands. */
public final class Commands {
    private Commands() {}

    public record Result(int exitCode, String output) {}

    public static Result run(List<String> command, Map<String, String> environment) {
        try {
            ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
            builder.environment().putAll(environment);
            Process process = builder.start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new Result(process.waitFor(), output);
        } catch (IOException e) {
            return new Result(127, String.valueOf(e.getMessage()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StackException("Interrupted while running " + command.get(0), e);
        }
    }

    static void require(List<String> command) {
        Result result = run(command, Map.of());
        if (result.exitCode() != 0) {
            throw new StackException(String.join(" ", command) + " failed:\n" + result.output());
        }
    }

    static boolean works(String... command) {
        return run(List.of(command), Map.of()).exitCode() == 0;
    }

    static List<String> concat(List<String> first, String... rest) {
        return Stream.concat(first.stream(), Stream.of(rest)).toList();
    }
}
