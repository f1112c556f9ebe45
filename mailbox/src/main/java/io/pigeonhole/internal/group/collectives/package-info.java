/** Broadcast, reduction and the exchange of windows, built from barriers, sends and receives. */
@NullMarked
package io.pigeonhole.internal.group.collectives;

import org.jspecify.annotations.NullMarked;
