package dev.waybill.internal.wire;

import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;

/** The names and limits of Waybill's Kafka records. The schema and the Connect transform hold the same ones. */
public final class Wire {
    public static final String SPEC_VERSION = "ce_specversion";
    public static final String ID = "ce_id";
    public static final String SOURCE = "ce_source";
    public static final String TYPE = "ce_type";
    public static final String SUBJECT = "ce_subject";
    public static final String TIME = "ce_time";
    public static final String SEQUENCE = "ce_sequence";
    public static final String AGGREGATE_TYPE = "ce_aggregatetype";
    public static final String PAYLOAD_VERSION = "ce_payloadversion";
    public static final String CONTENT_TYPE = "content-type";
    public static final String DEBEZIUM_ID = "id";

    /** The type of the marker that stands for a discarded event. */
    public static final String DISCARDED = "waybill.discarded";

    public static final String PROBE_TOPIC = "waybill.probe";

    /** For payload, key and the writer's headers together. The rest of Kafka's default 1 MiB is room for our headers. */
    public static final int MAX_EVENT_BYTES = 1_000_000;

    public static final int MAX_HEADERS = 64;
    public static final int MAX_NAME_LENGTH = 255;

    private static final Pattern TOPIC = Pattern.compile("[A-Za-z0-9._-]{1,249}");

    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private Wire() {}

    public static String defaultTopic(String aggregateType) {
        return "outbox.event." + aggregateType;
    }

    public static boolean isTopic(String name) {
        return TOPIC.matcher(name).matches() && !name.equals(".") && !name.equals("..");
    }

    public static boolean isAggregateType(String name) {
        return !name.isEmpty() && isTopic(defaultTopic(name));
    }

    public static boolean isReserved(String header) {
        String name = header.toLowerCase(Locale.ROOT);
        return name.equals(DEBEZIUM_ID) || name.equals(CONTENT_TYPE) || name.startsWith("ce_");
    }

    /** Whether PostgreSQL and UTF-8 carry the text unchanged: it has no NUL and no half of a surrogate pair. */
    public static boolean isStorable(String text) {
        return text.codePoints()
                .noneMatch(c -> c == 0 || (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE));
    }

    /** Whether the text can be an aggregate ID, an event name or a content type. */
    public static boolean isName(String text) {
        return !text.isEmpty() && text.codePointCount(0, text.length()) <= MAX_NAME_LENGTH && isStorable(text);
    }

    /** {@link UUID#fromString} alone would also take "1-2-3-4-5". */
    public static boolean isUuid(String text) {
        return UUID_TEXT.matcher(text).matches();
    }
}
