/** The journal and the bridge, each against its engine used directly. {@code bin/compare-adapters} runs them. */
@NullMarked
package io.pigeonhole.bench.adapters;

import org.jspecify.annotations.NullMarked;
