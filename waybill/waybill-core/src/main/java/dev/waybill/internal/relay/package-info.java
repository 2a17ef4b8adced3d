@NullMarked
package dev.waybill.internal.relay;

import org.jspecify.annotations.NullMarked;
