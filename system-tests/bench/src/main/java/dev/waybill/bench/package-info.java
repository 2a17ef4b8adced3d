/** Measures Waybill and its peers in turn, on one PostgreSQL, one broker and one worker. */
@NullMarked
package dev.waybill.bench;

import org.jspecify.annotations.NullMarked;
