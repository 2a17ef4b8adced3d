@NullMarked
package dev.waybill.internal.inbox;

import org.jspecify.annotations.NullMarked;
