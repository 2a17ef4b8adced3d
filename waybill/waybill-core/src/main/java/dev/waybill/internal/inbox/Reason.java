package dev.waybill.internal.inbox;

import java.util.Locale;

/** Why an event is parked. Every reason but the first also holds back the later events of its aggregate. */
enum Reason {
    WAITING,
    FAILED,
    UNREADABLE,
    TOO_NEW,
    CONFLICT;

    String column() {
        return name().toLowerCase(Locale.ROOT);
    }
}
