package dev.waybill.internal.wire;

import dev.waybill.AggregateId;
import dev.waybill.EventType;
import dev.waybill.internal.SetupException;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** What {@link EventType} and {@link AggregateId} say about a class, checked once. */
public final class EventClass {
    private static final ClassValue<EventClass> KNOWN = new ClassValue<>() {
        @Override
        protected EventClass computeValue(Class<?> type) {
            return new EventClass(type);
        }
    };
    private static final Set<Class<?>> ID_TYPES = Set.of(
            String.class,
            UUID.class,
            long.class,
            Long.class,
            int.class,
            Integer.class,
            short.class,
            Short.class,
            BigInteger.class);

    private final Class<?> type;
    private final EventType annotation;

    /** From the event to its ID, through any wrapping records. */
    private final List<AccessibleObject> idPath = new ArrayList<>();

    private EventClass(Class<?> type) {
        this.type = type;
        EventType found = type.getAnnotation(EventType.class);
        if (found == null) {
            throw new SetupException(
                    type.getName() + " is not an event.",
                    Collection.class.isAssignableFrom(type)
                            ? "Use publishAll for several events."
                            : "Annotate it with @EventType(name = ..., aggregate = ...).");
        }
        annotation = found;
        if (!Wire.isAggregateType(found.aggregate())) {
            throw new SetupException(
                    "The aggregate type '" + found.aggregate() + "' of " + type.getName()
                            + " cannot name a Kafka topic.",
                    "Use 1 to 236 of A-Z, a-z, 0-9, '.', '_' and '-'.");
        }
        if (!Wire.isName(found.name()) || found.name().startsWith("waybill.") || found.version() < 1) {
            throw new SetupException(
                    "The @EventType of " + type.getName() + " is not valid.",
                    "Give it a name of 1 to 255 characters that does not start with 'waybill.', and a version of 1 or more.");
        }
        followToId(markedMember(type));
    }

    public static EventClass of(Class<?> type) {
        return KNOWN.get(type);
    }

    private static AccessibleObject markedMember(Class<?> type) {
        // By name, because a record's component hands its annotation to both its field and its accessor.
        Map<String, AccessibleObject> marked = new HashMap<>();
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            Stream.concat(
                            Stream.of(owner.getDeclaredMethods())
                                    .filter(m -> m.getParameterCount() == 0 && !m.isBridge()),
                            Stream.of(owner.getDeclaredFields()))
                    .filter(member -> member.isAnnotationPresent(AggregateId.class))
                    .forEach(member -> marked.putIfAbsent(member.getName(), member));
        }
        if (marked.size() != 1) {
            throw new SetupException(
                    type.getName() + " has " + (marked.isEmpty() ? "no" : "more than one") + " @AggregateId.",
                    "Put it on the one field, record component or getter that identifies the aggregate.");
        }
        return marked.values().iterator().next();
    }

    private void followToId(AccessibleObject member) {
        member.setAccessible(true);
        idPath.add(member);
        Class<?> idType = member instanceof Field field ? field.getType() : ((Method) member).getReturnType();
        if (idType.isRecord() && idType.getRecordComponents().length == 1 && idPath.size() < 4) {
            followToId(idType.getRecordComponents()[0].getAccessor());
        } else if (!ID_TYPES.contains(idType) && !idType.isEnum()) {
            throw new SetupException(
                    "The @AggregateId of " + type.getName() + " is a " + idType.getName()
                            + ", which has no stable text form.",
                    "Use text, a UUID, a whole number, an enum, or a record that wraps one of those.");
        }
    }

    public Class<?> type() {
        return type;
    }

    public String name() {
        return annotation.name();
    }

    public String aggregateType() {
        return annotation.aggregate();
    }

    public int version() {
        return annotation.version();
    }

    public String aggregateId(Object event) {
        Object value = event;
        for (AccessibleObject member : idPath) {
            try {
                value = member instanceof Field field ? field.get(value) : ((Method) member).invoke(value);
            } catch (ReflectiveOperationException e) {
                throw new IllegalArgumentException("Cannot read the @AggregateId of " + name(), e);
            }
            if (value == null) {
                throw new IllegalArgumentException(
                        "The @AggregateId of " + name() + " is null. Assign the ID before you publish.");
            }
        }
        return value instanceof Enum<?> constant ? constant.name() : value.toString();
    }
}
