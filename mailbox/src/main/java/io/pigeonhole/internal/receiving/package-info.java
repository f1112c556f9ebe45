/** The one process that sweeps a global flag: a receiver or a responder. Internal. */
@NullMarked
package io.pigeonhole.internal.receiving;

import org.jspecify.annotations.NullMarked;
