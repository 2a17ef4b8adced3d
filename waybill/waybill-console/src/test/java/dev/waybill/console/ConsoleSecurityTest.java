package dev.waybill.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.stack.Http;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConsoleSecurityTest {

    @Test
    void itsOwnUsersHaveTheirRolesAndTheApplicationKeepsItsRules() {
        try (ConsoleApp app =
                new ConsoleApp("waybill.console.viewer.password=look", "waybill.console.operator.password=act")) {
            for (String path : List.of("/waybill", "/waybill/main.js", "/waybill/api/events", "/own")) {
                assertThat(Http.get(app.url + path).status()).as(path).isEqualTo(401);
            }
            assertThat(Http.send("POST", app.url + "/waybill/api/recover", "").status())
                    .isEqualTo(401);
            assertThat(app.as("operator:wrong", "GET", "/waybill/api/events").status())
                    .isEqualTo(401);
            assertThat(app.as("operator:act", "GET", "/own").status()).isEqualTo(401);
            assertThat(app.as("user:app", "GET", "/own").body()).isEqualTo("own");

            assertThat(app.as("viewer:look", "GET", "/waybill/api/events").status())
                    .isEqualTo(200);
            assertThat(app.post("viewer:look", "/waybill/api/recover").status()).isEqualTo(403);
            assertThat(app.as("operator:act", "POST", "/waybill/api/recover").status())
                    .as("without the CSRF token")
                    .isEqualTo(403);
            assertThat(app.database.count("waybill.audit_log")).isZero();
            assertThat(app.post("operator:act", "/waybill/api/recover").status())
                    .isEqualTo(200);
            assertThat(app.database.column("select actor from waybill.audit_log"))
                    .containsExactly("operator");

            for (String query : List.of("id=1", "state=lost", "limit=0", "before=x", "aggregate=a", "type=%00x")) {
                Http.Answer answer = app.as("viewer:look", "GET", "/waybill/api/events?" + query);
                assertThat(answer.status()).as(query).isEqualTo(400);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"WAYBILL_OPERATOR,200", "OTHER,403"})
    void withoutUsersOfItsOwnItTakesTheApplicationsRoles(String role, int reading) {
        try (ConsoleApp app = new ConsoleApp(
                "spring.security.user.roles=" + role, "waybill.console.operator.password=${UNSET_VARIABLE}")) {
            assertThat(app.as("operator:${UNSET_VARIABLE}", "GET", "/waybill/api/events")
                            .status())
                    .isEqualTo(401);
            assertThat(app.as("user:app", "GET", "/waybill/api/events").status())
                    .isEqualTo(reading);
            if (reading == 200) {
                assertThat(app.post("user:app", "/waybill/api/recover").status())
                        .isEqualTo(200);
            }
        }
    }
}
