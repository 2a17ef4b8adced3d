/** One set of operations for the CLI, the HTTP API and the console. */
@NullMarked
package dev.waybill.internal.operations;

import org.jspecify.annotations.NullMarked;
