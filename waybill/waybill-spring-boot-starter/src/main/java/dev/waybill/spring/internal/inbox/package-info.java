@NullMarked
package dev.waybill.spring.internal.inbox;

import org.jspecify.annotations.NullMarked;
