/** The envelopes that ranks exchange, the connection to each rank, and the sends that are under way. */
@NullMarked
package io.pigeonhole.internal.group.transport;

import org.jspecify.annotations.NullMarked;
