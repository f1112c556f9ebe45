/** How to wait: one back-off with its deadline, and one thread for what no caller waits on. Internal. */
@NullMarked
package io.pigeonhole.internal.waiting;

import org.jspecify.annotations.NullMarked;
