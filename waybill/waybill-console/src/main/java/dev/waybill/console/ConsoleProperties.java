package dev.waybill.console;

import dev.waybill.internal.SetupException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The console.
 *
 * @param enabled Whether to serve the console and its API.
 */
@ConfigurationProperties("waybill.console")
record ConsoleProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue Viewer viewer,
        @DefaultValue Operator operator) {

    /**
     * Who may look.
     *
     * @param username Name of the user who may look.
     * @param password Plain, or encoded as in {bcrypt}... Without one, this user does not exist.
     */
    record Viewer(
            @DefaultValue("viewer") String username,
            @Nullable String password) {}

    /**
     * Who may act.
     *
     * @param username Name of the user who may also retry, skip, discard and replay.
     * @param password Plain, or encoded as in {bcrypt}... Without one, this user does not exist.
     */
    record Operator(
            @DefaultValue("operator") String username,
            @Nullable String password) {}

    ConsoleProperties {
        if (isSet(viewer.password())
                && isSet(operator.password())
                && viewer.username().equalsIgnoreCase(operator.username())) {
            throw new SetupException(
                    "waybill.console.viewer and waybill.console.operator have the same username.",
                    "Give each its own.");
        }
    }

    boolean hasUsers() {
        return isSet(viewer.password()) || isSet(operator.password());
    }

    /** Boot leaves a placeholder that it cannot resolve as it is, and that text must not become a password. */
    static boolean isSet(@Nullable String password) {
        return password != null && !password.isBlank() && !password.matches("\\$\\{.*}");
    }
}
