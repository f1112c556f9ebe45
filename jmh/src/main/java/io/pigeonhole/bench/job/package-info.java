/** The measured loops, the same for every transport. Methods named {@code step*} are never inlined, so that each is compiled once, as a whole method. */
@NullMarked
package io.pigeonhole.bench.job;

import org.jspecify.annotations.NullMarked;
