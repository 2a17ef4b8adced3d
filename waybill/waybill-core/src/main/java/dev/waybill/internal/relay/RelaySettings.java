package dev.waybill.internal.relay;

import dev.waybill.internal.kafka.TopicSettings;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * See the {@code waybill.relay} settings, which hold the defaults.
 *
 * @param retention null to remove nothing
 */
public record RelaySettings(
        String mode,
        boolean fallback,
        Duration lease,
        Duration pollInterval,
        Duration probeTimeout,
        @Nullable Duration retention,
        boolean archive,
        TopicSettings topics) {}
