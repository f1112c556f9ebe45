/** A mailbox's files, and how senders and the receiver attach to them. Internal. */
@NullMarked
package io.pigeonhole.internal.mailbox;

import org.jspecify.annotations.NullMarked;
