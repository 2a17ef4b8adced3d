/** The Kafka Connect side of Waybill's wire format. */
@NullMarked
package dev.waybill.connect;

import org.jspecify.annotations.NullMarked;
