/**
 * One-sided access to another process's memory: put, get and atomics in which the owner takes no part. Start at
 * {@link io.pigeonhole.window.Window}.
 *
 * <p>Any number of threads may use a window at once, and any of them may close it. Handles are immutable.
 */
@NullMarked
package io.pigeonhole.window;

import org.jspecify.annotations.NullMarked;
