/** The web console. Its routes and settings are API; of its classes, only the auto-configuration's name is. */
@NullMarked
package dev.waybill.console;

import org.jspecify.annotations.NullMarked;
