/** Windows, as the commands that look at a directory show them. */
@NullMarked
package io.pigeonhole.cli.window;

import org.jspecify.annotations.NullMarked;
