/** What an operator can see and do, for applications that build their own tools. */
@NullMarked
package dev.waybill.operations;

import org.jspecify.annotations.NullMarked;
