@NullMarked
package dev.waybill.internal.kafka;

import org.jspecify.annotations.NullMarked;
