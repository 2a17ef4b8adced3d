/** HTTP conventions that both reference services follow. */
@NullMarked
package dev.waybill.support;

import org.jspecify.annotations.NullMarked;
