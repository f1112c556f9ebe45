/**
 * The {@code pigeonhole} command. It is a program, and not an API itself. It uses the library's public API, and from
 * the internals only the back-off and the limits.
 */
@NullMarked
package io.pigeonhole.cli;

import org.jspecify.annotations.NullMarked;
