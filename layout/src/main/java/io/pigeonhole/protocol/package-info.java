/**
 * The steps that senders and the receiver take on shared memory. Nothing here knows of files, locks or sockets, so
 * jcstress runs these very classes. Each object belongs to one thread at a time. Internal: any release may change it.
 *
 * <p>The two ends of an ordering edge carry the same label, such as {@code [frame]}. {@code docs/memory-ordering.md}
 * leads from each label to its test.
 */
@NullMarked
package io.pigeonhole.protocol;

import org.jspecify.annotations.NullMarked;
