@NullMarked
package dev.waybill.spring.internal.outbox;

import org.jspecify.annotations.NullMarked;
