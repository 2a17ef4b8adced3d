/** Runs PostgreSQL, Kafka, Kafka Connect and the reference services as processes on loopback. */
@NullMarked
package dev.waybill.stack;

import org.jspecify.annotations.NullMarked;
