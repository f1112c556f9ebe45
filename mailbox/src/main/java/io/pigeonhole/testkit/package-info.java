/**
 * Runs a handler in a unit test, with no files and no other process. Start at {@link
 * io.pigeonhole.testkit.TestMessage}. It needs no particular test framework.
 */
@NullMarked
package io.pigeonhole.testkit;

import org.jspecify.annotations.NullMarked;
