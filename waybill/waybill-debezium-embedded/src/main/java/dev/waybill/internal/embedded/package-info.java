/** Debezium's engine inside the application. Nothing here is API. */
@NullMarked
package dev.waybill.internal.embedded;

import org.jspecify.annotations.NullMarked;
