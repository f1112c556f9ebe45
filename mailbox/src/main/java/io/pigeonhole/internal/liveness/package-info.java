/** Who is alive, by locks that the kernel releases at death, and the guard that makes {@code close()} safe. Internal. */
@NullMarked
package io.pigeonhole.internal.liveness;

import org.jspecify.annotations.NullMarked;
