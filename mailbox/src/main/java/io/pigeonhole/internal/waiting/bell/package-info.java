/** The socket on which one process sleeps and others wake it. Internal. */
@NullMarked
package io.pigeonhole.internal.waiting.bell;

import org.jspecify.annotations.NullMarked;
