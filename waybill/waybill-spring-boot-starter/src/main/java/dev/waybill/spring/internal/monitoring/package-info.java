@NullMarked
package dev.waybill.spring.internal.monitoring;

import org.jspecify.annotations.NullMarked;
