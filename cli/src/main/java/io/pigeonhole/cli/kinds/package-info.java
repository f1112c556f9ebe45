/** What {@code list}, {@code stat} and {@code rm} need to know of a directory that is not a mailbox. */
@NullMarked
package io.pigeonhole.cli.kinds;

import org.jspecify.annotations.NullMarked;
