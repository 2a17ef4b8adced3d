/** The command line. Its commands, flags, JSON and exit codes are API; these classes are not. */
@NullMarked
package dev.waybill.internal.cli;

import org.jspecify.annotations.NullMarked;
