/** Helpers for the tests of every module. */
@NullMarked
package io.pigeonhole.testing;

import org.jspecify.annotations.NullMarked;
