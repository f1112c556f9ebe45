/** The {@code pigeonhole} command, built on the library's public API alone. It is a program, and not an API itself. */
@NullMarked
package io.pigeonhole.cli;

import org.jspecify.annotations.NullMarked;
