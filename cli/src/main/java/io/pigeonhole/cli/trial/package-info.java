/** {@code demo} and {@code bench}: child processes send to this one, which checks and times their messages. */
@NullMarked
package io.pigeonhole.cli.trial;

import org.jspecify.annotations.NullMarked;
