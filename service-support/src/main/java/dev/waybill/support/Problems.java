package dev.waybill.support;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.TypeMismatchException;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.TransientDataAccessException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.transaction.CannotCreateTransactionException;
import org.springframework.validation.FieldError;
import org.springframework.web.bind.MethodArgumentNotValidException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.context.request.WebRequest;
import org.springframework.web.method.annotation.HandlerMethodValidationException;
import org.springframework.web.servlet.mvc.method.annotation.ResponseEntityExceptionHandler;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;

/** Answers a bad request with problem+json that names the field. */
@RestControllerAdvice
final class Problems extends ResponseEntityExceptionHandler {

    record Violation(String field, String message) {}

    @Override
    protected ResponseEntity<Object> handleMethodArgumentNotValid(
            MethodArgumentNotValidException e, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        return invalid(e.getFieldErrors().stream()
                .map(error -> new Violation(error.getField(), String.valueOf(error.getDefaultMessage()))));
    }

    @Override
    protected ResponseEntity<Object> handleHandlerMethodValidationException(
            HandlerMethodValidationException e, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        return invalid(e.getParameterValidationResults().stream().flatMap(result -> {
            RequestHeader header = result.getMethodParameter().getParameterAnnotation(RequestHeader.class);
            String parameter = header != null
                    ? header.name()
                    : String.valueOf(result.getMethodParameter().getParameterName());
            return result.getResolvableErrors().stream()
                    .map(error -> new Violation(
                            error instanceof FieldError field ? field.getField() : parameter,
                            String.valueOf(error.getDefaultMessage())));
        }));
    }

    @Override
    protected ResponseEntity<Object> handleTypeMismatch(
            TypeMismatchException e, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        return invalid(Stream.of(new Violation(String.valueOf(e.getPropertyName()), expected(e.getRequiredType()))));
    }

    @Override
    protected ResponseEntity<Object> handleHttpMessageNotReadable(
            HttpMessageNotReadableException e, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        if (!(e.getCause() instanceof JacksonException json)) {
            return invalid(Stream.of(new Violation("body", "must be a JSON object")));
        }
        String field = json.getPath().isEmpty()
                ? "body"
                : String.valueOf(json.getPath().get(0).getPropertyName());
        String message;
        if (json instanceof UnrecognizedPropertyException) {
            message = "is not a field of this request";
        } else if (json instanceof MismatchedInputException mismatch) {
            message = expected(mismatch.getTargetType());
        } else {
            message = "cannot be read: " + json.getOriginalMessage();
        }
        return invalid(Stream.of(new Violation(field, message)));
    }

    @ExceptionHandler
    ResponseEntity<Object> undecodableQuery(InvalidParameterException e) {
        return invalid(Stream.of(new Violation("query", "is not valid percent-encoded UTF-8")));
    }

    @ExceptionHandler({
        CannotCreateTransactionException.class,
        DataAccessResourceFailureException.class,
        TransientDataAccessException.class
    })
    ProblemDetail databaseAway(Exception e) {
        logger.warn("The database failed a request: " + e.getMessage());
        return ProblemDetail.forStatusAndDetail(
                HttpStatus.SERVICE_UNAVAILABLE, "The database is not available. Try again.");
    }

    private static String expected(@Nullable Class<?> type) {
        return switch (type == null ? "" : type.getSimpleName()) {
            case "int", "Integer", "long", "Long" -> "must be a whole number within its limits";
            case "BigDecimal" -> "must be a plain number, with a point before any decimals";
            case "UUID" -> "must be a UUID";
            case "String" -> "must be text";
            default -> "must be one JSON object";
        };
    }

    private static ResponseEntity<Object> invalid(Stream<Violation> found) {
        List<Violation> violations = found.sorted(
                        Comparator.comparing(Violation::field).thenComparing(Violation::message))
                .toList();
        ProblemDetail problem = ProblemDetail.forStatusAndDetail(
                HttpStatus.BAD_REQUEST,
                violations.stream()
                        .map(violation -> violation.field() + " " + violation.message())
                        .collect(Collectors.joining("; ")));
        problem.setProperty("errors", violations);
        return ResponseEntity.badRequest()
                .contentType(MediaType.APPLICATION_PROBLEM_JSON)
                .body(problem);
    }
}
