/**
 * Groups: a fixed set of ranks with matched sends and receives, barriers and collectives. Start at
 * {@link io.pigeonhole.group.Group}.
 *
 * <p><b>Threads.</b> A group, those split from it, and their requests and statuses belong to one thread at a time.
 * Callbacks run only inside its calls. A rank makes progress only there too, unless it asks for
 * {@linkplain io.pigeonhole.group.GroupOptions#withBackgroundProgress progress in the background}.
 *
 * <p><b>Buffers</b> are given with an absolute offset; a {@code ByteBuffer}'s position is neither used nor moved. Leave
 * a buffer alone until its operation has finished.
 *
 * <p><b>Errors.</b> A rank, tag or length out of range, or a read-only buffer to receive into, is an
 * {@link IllegalArgumentException}. A range outside its buffer is an {@link IndexOutOfBoundsException}. Sending,
 * receiving or waiting on a closed group is an {@link IllegalStateException}, and so is waiting, testing or poking
 * inside a callback.
 *
 * <p><b>Waits</b> spin briefly and then sleep. One that depends on a rank that has died or left throws a
 * {@link io.pigeonhole.group.RankLostException}. An interrupt ends a wait with a
 * {@link io.pigeonhole.MailboxException}, and stays set; a callback's exception ends it too. If that cuts short a
 * collective, or a blocking send or receive that cannot be withdrawn, the group is closed.
 */
@NullMarked
package io.pigeonhole.group;

import org.jspecify.annotations.NullMarked;
