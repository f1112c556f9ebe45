/**
 * The steps that a topic's publisher and subscribers take on shared memory. As in {@code io.pigeonhole.protocol},
 * nothing here knows of files, locks or sockets, each object belongs to one thread at a time, and the two ends of an
 * ordering edge carry the same label. Internal: any release may change it.
 */
@NullMarked
package io.pigeonhole.protocol.topic;

import org.jspecify.annotations.NullMarked;
