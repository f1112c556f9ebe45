/** A running rank: it starts operations, moves frames, counts barriers, notices lost ranks and waits. */
@NullMarked
package io.pigeonhole.internal.group.progress;

import org.jspecify.annotations.NullMarked;
