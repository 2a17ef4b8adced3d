package dev.waybill.stack;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Remembers a process that we started, and tells it from a later one with the same ID. */
record PidFile(Path path) {

    void record(long pid) throws IOException {
        Files.writeString(path, pid + "\n" + birth(pid).orElse("gone"));
    }

    Optional<ProcessHandle> process() {
        try {
            List<String> lines = Files.readAllLines(path);
            long pid = Long.parseLong(lines.get(0));
            return birth(pid).filter(lines.get(1)::equals).flatMap(same -> ProcessHandle.of(pid));
        } catch (IOException neverStarted) {
            return Optional.empty();
        }
    }

    void signal(String signal) {
        // The shell's own kill: small images have no kill program.
        process().ifPresent(process -> Commands.works("sh", "-c", "kill -" + signal + " " + process.pid()));
    }

    /** The parent first, so that a stopped one starts no child that is then missed. */
    void signalFamily(String signal) {
        signal(signal);
        process()
                .ifPresent(process -> Commands.works(
                        "sh",
                        "-c",
                        "kill -" + signal + " " + process.pid()
                                + process.descendants()
                                        .map(child -> " " + child.pid())
                                        .collect(Collectors.joining())));
    }

    void kill() {
        process().ifPresent(process -> {
            List<ProcessHandle> family =
                    Stream.concat(Stream.of(process), process.descendants()).toList();
            family.forEach(ProcessHandle::destroyForcibly);
            // A killed process keeps its ports and locks until it is reaped, which can take a moment.
            Wait.until(Duration.ofSeconds(5), () -> family.stream().noneMatch(ProcessHandle::isAlive));
        });
    }

    /** Empty for a process that has ended. On Linux the JDK's start time moves with the wall clock; the kernel's does not. */
    private static Optional<String> birth(long pid) {
        if (!Files.isDirectory(Path.of("/proc/self"))) {
            return ProcessHandle.of(pid)
                    .flatMap(process -> process.info().startInstant())
                    .map(Instant::toString);
        }
        try {
            String stat = Files.readString(Path.of("/proc/" + pid + "/stat"));
            String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
            return fields[0].equals("Z") ? Optional.empty() : Optional.of(fields[19]);
        } catch (IOException ended) {
            return Optional.empty();
        }
    }
}
