@NullMarked
package dev.waybill.internal.operations;

import org.jspecify.annotations.NullMarked;
