@NullMarked
package dev.waybill.internal.outbox;

import org.jspecify.annotations.NullMarked;
