package dev.waybill.internal.relay;

import java.time.Duration;
import dev.waybill.internal.kafka.TopicSettings;

/** See the {@code waybill.relay} settings, which hold the defaults. */
public record RelaySettings(
        String mode, boolean fallback, Duration lease, Duration pollInterval, Duration probeTimeout,
        Duration retention, boolean archive, TopicSettings topics) {}
