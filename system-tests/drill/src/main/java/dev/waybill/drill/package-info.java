/** Fault drills: inject, heal, wait for the drain, and check. */
@NullMarked
package dev.waybill.drill;

import org.jspecify.annotations.NullMarked;
