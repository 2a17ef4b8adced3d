/** Keeps stock, and reserves it for orders. */
@NullMarked
package dev.waybill.inventory;

import org.jspecify.annotations.NullMarked;
