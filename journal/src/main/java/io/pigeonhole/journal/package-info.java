/**
 * An audit trail on Chronicle Queue: a {@link io.pigeonhole.journal.Recorder} appends the messages of a mailbox or a
 * topic to a directory on disk, and a {@link io.pigeonhole.journal.Replayer} reads them back.
 *
 * <p><b>Threads.</b> Each object belongs to one thread at a time, but any thread may close it.
 *
 * <p><b>Flags.</b> Chronicle Queue needs some JVM flags. If one is missing, {@code open} throws an error that gives it.
 */
@NullMarked
package io.pigeonhole.journal;

import org.jspecify.annotations.NullMarked;
