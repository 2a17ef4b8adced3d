/** Waybill's auto-configuration. Applications name these classes only to exclude or to order them. */
@NullMarked
package dev.waybill.spring;

import org.jspecify.annotations.NullMarked;
