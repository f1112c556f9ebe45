/** A measuring process. Each lane has a class loader of its own, and only this package is shared between them. */
@NullMarked
package io.pigeonhole.bench.worker;

import org.jspecify.annotations.NullMarked;
