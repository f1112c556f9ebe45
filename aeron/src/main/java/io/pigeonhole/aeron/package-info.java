/**
 * A mailbox or a topic on two hosts: a {@link io.pigeonhole.aeron.Bridge} at each end carries its messages over Aeron.
 *
 * <p><b>Trust.</b> Aeron's open edition neither encrypts nor authenticates. Whoever can reach an end's address can read,
 * forge and disturb its traffic.
 *
 * <p><b>Threads.</b> One thread at a time runs a bridge. Any thread may read its counts or close it.
 */
@NullMarked
package io.pigeonhole.aeron;

import org.jspecify.annotations.NullMarked;
