/** Nothing in this package or below it is API: it may change in any release. */
@NullMarked
package dev.waybill.spring.internal;

import org.jspecify.annotations.NullMarked;
