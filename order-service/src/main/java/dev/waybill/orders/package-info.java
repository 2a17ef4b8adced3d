/** Takes orders, and follows each to CONFIRMED, REJECTED or CANCELLED. */
@NullMarked
package dev.waybill.orders;

import org.jspecify.annotations.NullMarked;
