package dev.waybill.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.waybill.internal.Causes;
import dev.waybill.internal.jdbc.SqlFailure;
import dev.waybill.internal.kafka.SendFailure;
import dev.waybill.internal.wire.Json;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.io.ClassPathResource;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.util.UrlPathHelper;

/** Answers every request below {@code /waybill} itself, once the security chain has let it through. */
record ConsoleFilter(Filter security, Api api) implements Filter {
    private static final Logger log = LoggerFactory.getLogger(ConsoleFilter.class);
    private static final Pattern FILE = Pattern.compile("/[a-z]+\\.(html|css|js|svg)");
    private static final Map<String, String> TYPES = Map.of(
            "html",
            "text/html;charset=UTF-8",
            "css",
            "text/css",
            "js",
            "text/javascript;charset=UTF-8",
            "svg",
            "image/svg+xml");

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain unused)
            throws IOException, ServletException {
        security.doFilter(
                request,
                response,
                (allowed, reply) -> serve((HttpServletRequest) allowed, (HttpServletResponse) reply));
    }

    private void serve(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String path =
                UrlPathHelper.defaultInstance.getPathWithinApplication(request).replaceFirst("^/waybill", "");
        if (path.startsWith("/api/")) {
            call(path.substring("/api".length()), request, response);
            return;
        }
        String name = path.isEmpty() || path.equals("/") ? "/index.html" : path;
        Matcher file = FILE.matcher(name);
        ClassPathResource resource = new ClassPathResource("page" + name, ConsoleFilter.class);
        if (!file.matches() || !resource.exists()) {
            Replies.problem(response, 404, "The console has no such page.");
            return;
        }
        // The page's links are relative, so that they hold behind a proxy, and it is served with and without a slash.
        String text = resource.getContentAsString(UTF_8).replace("{here}/", path.isEmpty() ? "waybill/" : "");
        Replies.send(response, requireNonNull(TYPES.get(file.group(1))), text.getBytes(UTF_8));
    }

    private void call(String path, HttpServletRequest request, HttpServletResponse response) throws IOException {
        try {
            Replies.send(response, "application/json", Json.MAPPER.writeValueAsBytes(api.handle(path, request)));
        } catch (ResponseStatusException e) {
            Replies.problem(response, e.getStatusCode().value(), String.valueOf(e.getReason()));
        } catch (IllegalArgumentException e) {
            Replies.problem(response, 400, String.valueOf(e.getMessage()));
        } catch (SqlFailure | SendFailure | KafkaException | IllegalStateException e) {
            log.debug("The console's API could not answer", e);
            Replies.problem(response, 503, Causes.brief(e));
        }
    }
}
