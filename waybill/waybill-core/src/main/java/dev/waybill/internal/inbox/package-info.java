/** Applies each event once and in order, and parks what cannot be applied yet. */
@NullMarked
package dev.waybill.internal.inbox;

import org.jspecify.annotations.NullMarked;
