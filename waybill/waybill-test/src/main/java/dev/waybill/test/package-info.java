/** Tests an application's events and listeners with PostgreSQL alone. */
@NullMarked
package dev.waybill.test;

import org.jspecify.annotations.NullMarked;
