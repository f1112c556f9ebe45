/**
 * Mailboxes: any number of {@link io.pigeonhole.Sender senders}, one {@link io.pigeonhole.Receiver receiver}.
 *
 * <p><b>Threads.</b> A {@code Mailbox}, a {@code SharedSender} and the options are thread-safe. A {@code Sender}, with
 * its {@code Claim}, and a {@code Receiver} belong to one thread at a time; hand them over as you would any mutable
 * object. Any thread may call {@code close()} on them, and {@code Receiver.wakeup()}.
 *
 * <p><b>Errors</b> are unchecked: a {@link io.pigeonhole.MailboxException}, or the JDK's usual ones for a bad argument
 * or a call after {@code close()}. An interrupt ends a wait with a {@code MailboxException}, and stays set.
 *
 * <p><b>Numbers</b> in payloads are read and written little-endian. A negative timeout counts as zero.
 */
@NullMarked
package io.pigeonhole;

import org.jspecify.annotations.NullMarked;
