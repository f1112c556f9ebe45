/** {@code run}: starts the ranks of a group, passes signals on to them, and ends them together. */
@NullMarked
package io.pigeonhole.cli.run;

import org.jspecify.annotations.NullMarked;
