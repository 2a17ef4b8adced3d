/** Watches CDC, moves the checkpoint behind it, and repairs it. */
@NullMarked
package dev.waybill.internal.cdc;

import org.jspecify.annotations.NullMarked;
