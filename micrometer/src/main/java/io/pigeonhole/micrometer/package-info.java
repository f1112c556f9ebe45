/** Micrometer meters for mailboxes, services and topics. Any thread may use this package's classes. */
@NullMarked
package io.pigeonhole.micrometer;

import org.jspecify.annotations.NullMarked;
