/** How to wait: one back-off with its deadline, and the bell. Internal. */
@NullMarked
package io.pigeonhole.internal.waiting;

import org.jspecify.annotations.NullMarked;
