/** What application code uses to publish and to consume events. */
@NullMarked
package dev.waybill;

import org.jspecify.annotations.NullMarked;
