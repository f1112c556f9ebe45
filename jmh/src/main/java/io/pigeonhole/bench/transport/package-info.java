/** One class for each way to carry messages between two processes. */
@NullMarked
package io.pigeonhole.bench.transport;

import org.jspecify.annotations.NullMarked;
