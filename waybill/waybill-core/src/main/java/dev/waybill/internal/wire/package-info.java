@NullMarked
package dev.waybill.internal.wire;

import org.jspecify.annotations.NullMarked;
