package dev.waybill.stack;

/** A failure whose message is all that the user needs to see. */
public final class StackException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    StackException(String message) {
        super(message);
    }

    StackException(String message, Throwable cause) {
        super(message + ": " + cause.getMessage(), cause);
    }
}
