package dev.waybill.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.wire.Json;
import dev.waybill.stack.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the manual true to the code. */
class ManualTest {

    private static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(Checkout.file("docs"))) {
            return Stream.concat(
                            Stream.of(Checkout.file("README.md")),
                            docs.filter(file -> file.toString().endsWith(".md")))
                    .toList();
        }
    }

    /** To write the page anew, run this test with -Dwaybill.rewrite=true. */
    @Test
    void theSettingsPageIsWhatTheIdeMetadataSays() throws IOException {
        String page =
                "# Settings\n\nMade from the Javadoc of the settings, which IDEs also show. Connections come from `spring.datasource.*` and `spring.kafka.*`.\n\n"
                        + "| Setting | Default | Means |\n|---|---|---|\n"
                        + Stream.of("waybill-spring-boot-starter", "waybill-console")
                                .flatMap(module -> Json.MAPPER
                                        .readTree(Checkout.file("waybill/" + module
                                                + "/target/classes/META-INF/spring-configuration-metadata.json"))
                                        .path("properties")
                                        .valueStream())
                                .map(setting -> "| `" + setting.path("name").asString() + "` | "
                                        + setting.path("defaultValue").asString("") + " | "
                                        + setting.required("description").asString() + " |\n")
                                .sorted()
                                .collect(Collectors.joining());
        if (Boolean.getBoolean("waybill.rewrite")) {
            Files.writeString(Checkout.file("docs/settings.md"), page);
        }
        assertThat(Checkout.file("docs/settings.md")).hasContent(page);
    }

    @Test
    void everyLinkLeadsSomewhere() throws IOException {
        for (Path page : pages()) {
            for (var link : Pattern.compile("]\\(([^)#]*)(?:#([^)]+))?\\)")
                    .matcher(Files.readString(page))
                    .results()
                    .toList()) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                assertThat(target).as("%s in %s", link.group(), page).exists();
                if (link.group(2) != null) {
                    assertThat(Files.readAllLines(target))
                            .map(line -> line.toLowerCase(Locale.ROOT)
                                    .replaceFirst("^#+ ", "#")
                                    .replace(' ', '-'))
                            .contains("#" + link.group(2));
                }
            }
        }
    }

    @Test
    void everyTestThatAGuaranteeNamesExists() throws IOException {
        List<String> named = Pattern.compile("`(\\w+Test)`")
                .matcher(Files.readString(Checkout.file("docs/guarantees.md")))
                .results()
                .map(test -> test.group(1) + ".java")
                .toList();
        List<String> files = new ArrayList<>();
        for (String module : List.of("waybill/waybill-core", "waybill/waybill-spring-boot-starter", "system-tests")) {
            try (Stream<Path> tests = Files.walk(Checkout.file(module + "/src/test"))) {
                tests.forEach(file -> files.add(file.getFileName().toString()));
            }
        }
        assertThat(named).isNotEmpty().isSubsetOf(files);
    }
}
