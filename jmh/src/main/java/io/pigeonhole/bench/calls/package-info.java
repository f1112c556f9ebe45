/** JMH benchmarks of single calls, in one thread. */
@NullMarked
package io.pigeonhole.bench.calls;

import org.jspecify.annotations.NullMarked;
