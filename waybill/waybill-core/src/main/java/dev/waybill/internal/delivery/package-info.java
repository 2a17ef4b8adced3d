/** The stored state that every relay shares: the lease, the checkpoint and the holds. */
@NullMarked
package dev.waybill.internal.delivery;

import org.jspecify.annotations.NullMarked;
