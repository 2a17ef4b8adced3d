@NullMarked
package dev.waybill.internal.jdbc;

import org.jspecify.annotations.NullMarked;
