@NullMarked
package dev.waybill.internal.schema;

import org.jspecify.annotations.NullMarked;
