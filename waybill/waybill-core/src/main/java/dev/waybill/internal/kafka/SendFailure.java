package dev.waybill.internal.kafka;

import dev.waybill.internal.Causes;
import dev.waybill.internal.Fault;
import dev.waybill.internal.Trouble;
import java.util.List;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Kafka could not take any more records, through no fault of one of them. */
public final class SendFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private static final List<Class<?>> REFUSALS = List.of(
            RecordTooLargeException.class,
            RecordBatchTooLargeException.class,
            InvalidRecordException.class,
            InvalidTimestampException.class);
    private static final List<Class<?>> SETUP = List.of(
            AuthenticationException.class,
            AuthorizationException.class,
            InvalidTopicException.class,
            UnknownTopicOrPartitionException.class,
            InvalidConfigurationException.class,
            ConfigException.class);

    private static final List<Class<?>> OF_ONE_TOPIC = List.of(
            org.apache.kafka.common.errors.TopicAuthorizationException.class,
            InvalidTopicException.class,
            UnknownTopicOrPartitionException.class);

    private final Fault fault;
    private final boolean oneTopic;

    SendFailure(Fault fault, boolean oneTopic, String message) {
        super(message);
        this.fault = fault;
        this.oneTopic = oneTopic;
    }

    /** Whether other topics may still work. */
    boolean concernsOneTopic() {
        return oneTopic;
    }

    static SendFailure of(String topic, Throwable cause) {
        SendFailure failure = new SendFailure(
                faultOf(cause),
                isAny(cause, OF_ONE_TOPIC),
                "Cannot send to the topic " + topic + ": " + Causes.brief(cause));
        failure.addSuppressed(cause);
        return failure;
    }

    public static Fault faultOf(Throwable failure) {
        return isAny(failure, SETUP) ? Fault.KAFKA_SETUP : Fault.KAFKA_UNREACHABLE;
    }

    /** Whether Kafka objects to the record itself. */
    static boolean isRefusal(Throwable failure) {
        return isAny(failure, REFUSALS);
    }

    private static boolean isAny(Throwable failure, List<Class<?>> types) {
        return Causes.of(failure).anyMatch(cause -> types.stream().anyMatch(type -> type.isInstance(cause)));
    }

    public Trouble trouble() {
        return fault.because(String.valueOf(getMessage()));
    }
}
