/** Short programs that use Pigeonhole. {@code bin/example NAME} runs one. */
@NullMarked
package io.pigeonhole.examples;

import org.jspecify.annotations.NullMarked;
