/** The steps by which a group's ranks meet in shared memory. Each object belongs to one thread at a time. */
@NullMarked
package io.pigeonhole.protocol.group;

import org.jspecify.annotations.NullMarked;
