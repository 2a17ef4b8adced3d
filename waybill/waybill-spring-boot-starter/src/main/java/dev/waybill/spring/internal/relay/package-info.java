@NullMarked
package dev.waybill.spring.internal.relay;

import org.jspecify.annotations.NullMarked;
