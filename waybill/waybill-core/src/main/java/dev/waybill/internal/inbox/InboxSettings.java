package dev.waybill.internal.inbox;

import dev.waybill.internal.Backoff;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** See the {@code waybill.inbox} settings, which hold the defaults. */
public record InboxSettings(
        int maxAttempts,
        Backoff backoff,
        int maxParked,
        Duration gapTimeout,
        Duration retention,
        boolean startAtFirstSeen,
        @Nullable String typeHeader) {}
