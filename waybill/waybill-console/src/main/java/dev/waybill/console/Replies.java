package dev.waybill.console;

import dev.waybill.internal.wire.Json;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import org.springframework.http.HttpStatus;

/** Writes responses without the application's converters, so that its settings do not change the API. */
final class Replies {
    private Replies() {}

    static void problem(HttpServletResponse response, int status, String detail) throws IOException {
        response.setStatus(status);
        send(
                response,
                "application/problem+json",
                Json.MAPPER.writeValueAsBytes(Map.of(
                        "status", status, "title", HttpStatus.valueOf(status).getReasonPhrase(), "detail", detail)));
    }

    static void send(HttpServletResponse response, String contentType, byte[] body) throws IOException {
        response.setContentType(contentType);
        response.setContentLength(body.length);
        response.setHeader("Cache-Control", "no-store");
        response.setHeader("X-Content-Type-Options", "nosniff");
        response.setHeader(
                "Content-Security-Policy",
                "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'");
        response.getOutputStream().write(body);
    }
}
